namespace AesX.Tool.Tests.Support;

/// <summary>What the tests of encrypting a folder and of extract share.</summary>
public abstract class ArchiveTest : ToolTest
{
    /// <summary>A prefix that takes root's privileges away, if the tests have them.</summary>
    protected const string AsUser = "unshare --map-user=1000 --map-group=1000";

    protected ArchiveTest() => WriteKey();

    /// <summary>Makes the folder "d", with every kind of entry that an archive keeps.</summary>
    protected void MakeTree() => Shell("""
        set -e; mkdir -p d/empty d/sub/deep d/locked; cd d
        echo one > a; : > nothing; head -c 100001 /dev/urandom > large; echo two > sub/deep/b; echo three > locked/c
        echo four > 'süß 日本 '; echo five > $'line\nbreak=1'
        long=$(printf 'é%.0s' {1..120}); mkdir $long; echo six > $long/$long
        ln large sub/same; ln a sub/a2; ln a sub/a3
        ln -s a link; ln -s sub to-folder; ln -s $long/missing dangling; ln link sub/link2
        chmod 640 a; chmod 751 sub; chmod 1777 empty; chmod 444 locked/c
        find . -exec touch -h -d '2020-02-03 04:05:06.1234567' {} +; touch -d '1960-01-01 00:00:00.25' nothing
        touch -d @1.000000789 large; touch -d @-0.5 locked/c; touch -d @9000000000 sub/deep/b; touch -d @1000000000 sub/deep
        """).AssertDone();

    /// <summary>The names, kinds, permissions, link counts, targets, times and contents in a folder.</summary>
    protected string Describe(string folder, string time = "%T@") => Shell($$"""
        cd {{folder}} && find . -printf '%p %y %m %n %l {{time}}\n' | sort && find . -type f -exec sha256sum {} + | sort
        """).AssertDone().Text;
}
