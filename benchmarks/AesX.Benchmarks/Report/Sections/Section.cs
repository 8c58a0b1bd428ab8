namespace AesX.Benchmarks.Report.Sections;

/// <summary>Turns a study's measurements into plots, tables and verdicts. An imported run may lack any of them.</summary>
internal abstract class Section
{
    public abstract string Study { get; }

    public abstract string Title { get; }

    /// <summary>Whose claims it judges, in few words.</summary>
    public abstract string Paper { get; }

    /// <summary>The paper, and what is measured.</summary>
    public abstract string Method { get; }

    public string Anchor => Title.ToLowerInvariant().Replace(' ', '-');

    public abstract IReadOnlyList<Claim> Write(Page page, StudyData data);
}
