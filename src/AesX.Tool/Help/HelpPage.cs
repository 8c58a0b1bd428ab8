using System.Text;

namespace AesX.Tool.Help;

/// <summary>Lays out help. Lines break only between words, so a word that is wider than the page sticks out.</summary>
internal sealed class HelpPage(int width)
{
    private const string Margin = "  ";
    private const int WidestLabel = 26, NarrowestText = 30;

    private readonly StringBuilder _text = new();

    public void AddParagraphs(string title, params IEnumerable<string> paragraphs) =>
        AddSection(title, paragraphs.SelectMany(paragraph => Wrap(Margin, paragraph, Margin)));

    /// <summary>A broken line ends in a backslash, so that it can still be pasted into a shell.</summary>
    public void AddCommandLines(string title, IEnumerable<string> commands) =>
        AddSection(title, commands.SelectMany(command => Wrap(Margin, command, Margin + "    ", lineEnd: " \\")));

    /// <summary>A long label, such as a list of values, has a line to itself, so that it squeezes no other row.</summary>
    public void AddTable(string title, IEnumerable<HelpRow> rows)
    {
        int limit = Math.Clamp(width - NarrowestText - (2 * Margin.Length), Margin.Length, WidestLabel);
        int labelWidth = rows.Select(row => row.Label.Length).Where(length => length <= limit).Append(Margin.Length).Max();
        string indent = new(' ', labelWidth + (2 * Margin.Length));
        AddSection(title, rows.SelectMany(row => row.Label.Length <= labelWidth
            ? Wrap((Margin + row.Label).PadRight(indent.Length), row.Text, indent)
            : Wrap(Margin, row.Label, Margin + Margin).Concat(Wrap(indent, row.Text, indent))));
    }

    public override string ToString() => _text.ToString();

    private void AddSection(string title, IEnumerable<string> lines)
    {
        if (lines.ToArray() is [_, ..] some)
        {
            (_text.Length > 0 ? _text.AppendLine() : _text).AppendLine(title).AppendJoin(Environment.NewLine, some).AppendLine();
        }
    }

    private IEnumerable<string> Wrap(string start, string text, string indent, string lineEnd = "")
    {
        string[] words = text.Split(' ');
        string line = start + words[0];
        for (int index = 1; index < words.Length; index++)
        {
            int room = width - line.Length - (index < words.Length - 1 ? lineEnd.Length : 0);
            if (words[index].Length < room)
            {
                line += $" {words[index]}";
            }
            else
            {
                yield return line + lineEnd;
                line = indent + words[index];
            }
        }

        yield return line;
    }
}

internal sealed record HelpRow(string Label, string Text);
