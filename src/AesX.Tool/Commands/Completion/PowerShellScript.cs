namespace AesX.Tool.Commands.Completion;

/// <summary>A table of the commands, and a completer that looks things up in it.</summary>
internal static class PowerShellScript
{
    public static string Write(Place[] places) => $$"""
        # Completion for aesx in PowerShell, from 'aesx completion powershell'.

        Register-ArgumentCompleter -Native -CommandName aesx, aesx.exe -ScriptBlock {
            param($current, $line, $cursor)
            $places = @{
        {{string.Join('\n', places.Select(Describe))}}
            }

            $before = @($line.CommandElements | Where-Object { $_.Extent.EndOffset -lt $cursor } |
                Select-Object -Skip 1 | ForEach-Object { $_.Extent.Text })
            $path = 'aesx'
            foreach ($word in $before) {
                if (-not $places.ContainsKey("$path $word")) { break }
                $path = "$path $word"
            }

            $place = $places[$path]
            $options = if ($before -contains '--') { @{} } else { $place.Options }
            $wanted, $words = $place.Next
            $prefix = ''
            if ($before -and $options[$before[-1]]) {
                $wanted, $words = $options[$before[-1]]
            } elseif ($current -match '^(--[^=]+)=(.*)' -and $options[$Matches[1]]) {
                $wanted, $words = $options[$Matches[1]]
                $prefix, $current = "$($Matches[1])=", $Matches[2]
            } elseif ($options.Count -and ($current -like '-*' -or ($wanted -eq 'Word' -and -not $words))) {
                $wanted, $words = 'Word', ($options.Keys | Sort-Object)
            }

            if ($wanted -eq 'Variable') { $words = (Get-ChildItem Env:).Name }
            $found = if ($wanted -in 'File', 'Folder') {
                [Management.Automation.CompletionCompleters]::CompleteFilename($current) |
                    Where-Object { $wanted -eq 'File' -or $_.ResultType -eq 'ProviderContainer' }
            } else {
                $words | Where-Object { $_ -and $_.StartsWith($current, 'OrdinalIgnoreCase') } |
                    ForEach-Object { [Management.Automation.CompletionResult]::new($_) }
            }

            # With no result at all, PowerShell would offer files, and it refuses an empty one.
            if (-not $found) { return "$prefix$current".PadRight(1) }
            $found | ForEach-Object {
                [Management.Automation.CompletionResult]::new(
                    $prefix + $_.CompletionText, $_.ListItemText, $_.ResultType, $_.ToolTip)
            }
        }
        """;

    private static string Describe(Place place)
    {
        string next = Want(place.TakesFiles ? Wanted.File : Wanted.Word, place.Subcommands.Select(command => command.Name));
        IEnumerable<string> options =
            from option in place.Options
            from name in option.Names
            select $"            '{name}' = {Want(option.Value, option.Choices)}\n";
        return $"        '{place.Path}' = @{{ Next = {next}; Options = @{{\n{string.Concat(options)}        }} }}";
    }

    private static string Want(Wanted wanted, IEnumerable<string> words) =>
        wanted == Wanted.Nothing ? "$null" : string.Join(", ", words.Prepend($"{wanted}").Select(word => $"'{word}'"));
}
