namespace CoDesign;

/// <summary>Runs the Verilog test bench on expected values from <see cref="SoftwareSBox"/>.</summary>
internal static class TestBench
{
    private const int ByteValues = 256;

    // Lanes hold different values at every moment, so crossed lanes cannot match.
    private const int LaneOffset = 17;

    public static string Run(Workspace workspace)
    {
        byte[][] states = [.. Enumerable.Range(0, ByteValues).Select(StateStartingWith)];
        var expected = states.Select(state => Array.ConvertAll(state, SoftwareSBox.Substitute));
        File.WriteAllLines(workspace.PathOf("states.hex"), states.Select(state => Convert.ToHexString(state)));
        File.WriteAllLines(workspace.PathOf("expected.hex"), expected.Select(state => Convert.ToHexString(state)));

        using ToolProcess simulation = workspace.Simulate("sub_bytes_bench");
        string verdict = simulation.Finish().ReplaceLineEndings(" ").Trim();
        if (verdict != $"matched {ByteValues * SimulatedUnit.Lanes}")
        {
            throw new CheckFailedException($"the test bench reports \"{verdict}\".");
        }

        return $"all {ByteValues} values match the software in each of {SimulatedUnit.Lanes} lanes";
    }

    private static byte[] StateStartingWith(int first) =>
        [.. Enumerable.Range(0, SimulatedUnit.Lanes).Select(lane => (byte)(first + (lane * LaneOffset)))];
}
