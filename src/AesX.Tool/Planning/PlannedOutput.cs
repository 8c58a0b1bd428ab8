using AesX.Tool.IO;
using AesX.Tool.Reporting;

namespace AesX.Tool.Planning;

/// <summary>Where one input goes, and what was there before the run.</summary>
internal sealed class PlannedOutput
{
    public required SelectedFile Input { get; init; }

    /// <summary>Empty if the input was refused before it got a name.</summary>
    public string Path { get; init; } = "";

    /// <summary>What was there before the run. It is looked up only with several inputs or with --update.</summary>
    public FileStatus? Existing { get; set; }

    /// <summary>Whether it was looked up, and nothing was there.</summary>
    public bool IsNew { get; set; }

    /// <summary>It is reported in the input's turn.</summary>
    public ToolException? Refusal { get; set; }
}
