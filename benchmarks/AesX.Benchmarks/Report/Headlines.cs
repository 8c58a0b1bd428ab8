namespace AesX.Benchmarks.Report;

/// <summary>The two tables of real times and rates that open the report. The project's README repeats them.</summary>
internal static class Headlines
{
    private const int Short = 64, Bulk = 16 * 1024;

    private static readonly (Work Work, int Bytes)[] Messages =
    [
        (new(Mode.Gcm), Short), (new(Mode.Gcm) { HasNewKey = true }, Short), (new(Mode.Gcm), Bulk), (new(Mode.Gcm), 1 << 20),
        (new(Mode.Ctr), Bulk), (new(Mode.Cbc), Bulk), (new(Mode.Cbc, Decrypts: true), Bulk),
    ];

    /// <param name="page">Gets the table.</param>
    /// <param name="peers">The measurements of the peers study.</param>
    public static void WriteSpeeds(Page page, StudyData peers)
    {
        static string Describe(Measurement? result) => result.Time() is not { } time
            ? "–"
            : $"{Text.Value(time, " ns")}, {Text.Value(result.Rate(), " GB/s")}";
        page.SummaryTable(
            ["One call on one thread", "AesX", ".NET", "The fastest peer", "AesX's speed over that peer's"],
            from message in Messages
            let ours = peers.Find(message.Work.Name, Libraries.Ours.Name, message.Bytes)
            let best = peers.FindBestPeer(message.Work.Name, message.Bytes)
            select (string[])
            [
                $"{message.Work.Name}, {Text.Size(message.Bytes)}", Describe(ours),
                Describe(peers.Find(message.Work.Name, Libraries.DotNet.Name, message.Bytes)),
                best is null ? "–" : $"{Describe(best)} ({best.Subject})", Text.Value(ours.SpeedOver(best)),
            ]);
    }

    /// <summary>Writes nothing for a run that has neither the key-size study nor the low-end study.</summary>
    public static void WriteKeySizes(Page page, Run run)
    {
        (string Name, StudyData Data, string? Job)[] processors =
        [
            ("Normal", new StudyData(run, new KeySizeStudy().Name), null),
            ("Low-end", new StudyData(run, new LowEndStudy().Name), ProcessorClass.WithoutAes.Job),
        ];
        Work[][] ciphers =
        [
            .. KeySizeStudy.KeyBits.Select(bits => KeySizeStudy.Directions.Select(work => work.WithKey(bits)).ToArray()),
            KeySizeStudy.Aes512,
        ];
        string[][] rows =
        [
            .. from processor in processors
               where processor.Data.All.Count > 0
               from directions in ciphers
               let times = directions.Select(work =>
                   processor.Data.Find(work.Name, Libraries.Ours.Name, KeySizeStudy.LargestMessage, processor.Job).Time() / 1e6)
               let rates = directions.Select(work => KeySizeStudy.Measured(processor.Data, work, processor.Job))
               select (string[])
               [
                   processor.Name, $"AES-{directions[0].KeyBits}", Pair(times), Pair(rates.Select(rate => rate.Throughput)),
                   Pair(rates.Select(rate => rate.AverageDataRate)),
               ],
        ];
        if (rows.Length == 0)
        {
            return;
        }

        page.Paragraph("""
            The next table shows what each key size costs in CBC, on one thread and on messages of 40 KB to 1,000 KB. Each cell has
            encryption and then decryption. Throughput is the total size over the total time, and the average data rate is the mean
            of the messages' rates. "Low-end" is the same processor with its AES instructions and AVX hidden. AES-512 has 512-bit
            blocks and a 512-bit key.
            """);
        page.SummaryTable(["Processor", "Cipher", "Time for 1,000 KB, ms", "Throughput, GB/s", "Average data rate, GB/s"], rows);
    }

    private static string Pair(IEnumerable<Estimate?> values) => string.Join(" / ", values.Select(value => Text.Value(value)));
}
