namespace CoDesign;

/// <summary>The Verilog SubBytes unit, running in one simulator process.</summary>
internal sealed class SimulatedUnit(Workspace workspace) : IDisposable
{
    public const int Lanes = 16;

    private readonly ToolProcess _simulation = workspace.Simulate("sub_bytes_bridge");

    public int Calls { get; private set; }

    public byte[] SubBytes(byte[] state)
    {
        string reply = _simulation.Exchange(Convert.ToHexString(state));
        if (reply.Length != 2 * Lanes || !reply.All(char.IsAsciiHexDigit))
        {
            throw new CheckFailedException($"the simulated unit answered \"{reply}\", which is not a state.");
        }

        Calls++;
        return Convert.FromHexString(reply);
    }

    public byte[] SubWord(byte[] word) => SubBytes([.. word, .. new byte[Lanes - word.Length]])[..word.Length];

    public void Dispose() => _simulation.Dispose();
}
