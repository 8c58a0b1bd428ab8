using System.CommandLine;
using AesX.Tool.Commands.Raw;
using AesX.Tool.Options;

namespace AesX.Tool.Commands.Completion;

/// <summary>What follows an option.</summary>
internal enum Wanted
{
    Nothing,

    /// <summary>One of <see cref="OptionShape.Choices"/>, or where there are none, text that cannot be guessed.</summary>
    Word,
    File,
    Folder,
    Variable,
}

/// <summary>What a shell needs to know of an option.</summary>
internal sealed record OptionShape(string[] Names, string Description, Wanted Value, string[] Choices, bool Repeats)
{
    public static OptionShape Of(Option option)
    {
        Wanted value = option switch
        {
            NameOption { Kind: NameKind.File } or FilesOption => Wanted.File,
            NameOption { Kind: NameKind.Folder } => Wanted.Folder,
            NameOption { Kind: NameKind.Variable } => Wanted.Variable,
            _ => option.Arity.MaximumNumberOfValues == 0 ? Wanted.Nothing : Wanted.Word,
        };
        string[] choices = option is ChoiceOption choice ? choice.Names : option == RawOptions.Cipher ? RawCipher.Names : [];

        // Shells take -? for a pattern.
        string[] names = [option.Name, .. option.Aliases.Where(alias => alias != "-?")];
        return new(names, option.Description ?? "", value, choices, Repeats: option.Arity.MaximumNumberOfValues > 1);
    }
}
