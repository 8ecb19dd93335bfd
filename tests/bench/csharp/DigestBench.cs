// A step's digest in the C# kit, beside hashing its bytes bare. Prints one line for each of so many rounds.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using Runproof;

sealed class Body
{
    public double X, Y, Z, VX, VY, VZ;
    public int Id, Health, Age;
    public bool IsAwake;
}

/// <summary>1,000 values: a list of 100 bodies, each with six doubles, three integers and a flag.</summary>
sealed class DigestBench : Game<List<Body>>
{
    const int Batch = 100;
    const int Batches = 500;

    DigestBench() : base("bench", "1") { }

    public override List<Body> Begin(byte[] level, uint seed) =>
        Enumerable.Range(0, 100).Select(id => new Body { Id = id, X = id / 7.0, Health = 100 }).ToList();

    public override void Step(List<Body> world, StepInput input) { }

    public override Outcome Result(List<Body> world, Channels channels) => Outcome.Playing;

    public override void State(List<Body> world, StateIO io)
    {
        io.Section("bodies");
        io.Each("all", world, (body, each) =>
        {
            body.X = each.F64("x", body.X);
            body.Y = each.F64("y", body.Y);
            body.Z = each.F64("z", body.Z);
            body.VX = each.F64("vx", body.VX);
            body.VY = each.F64("vy", body.VY);
            body.VZ = each.F64("vz", body.VZ);
            body.Id = each.I32("id", body.Id);
            body.Health = each.I32("health", body.Health, 0, 100);
            body.Age = each.I32("age", body.Age);
            body.IsAwake = each.Bool("isAwake", body.IsAwake);
        });
    }

    /// <summary>Seconds a call in the fastest of many short batches, which nothing else disturbed; and bytes.</summary>
    static double Timed(Func<ulong> work, out double bytes)
    {
        long fastest = long.MaxValue;
        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int batch = 0; batch < Batches; batch++)
        {
            long began = Stopwatch.GetTimestamp();
            for (int i = 0; i < Batch; i++)
            {
                work();
            }
            fastest = Math.Min(fastest, Stopwatch.GetTimestamp() - began);
        }
        bytes = (GC.GetAllocatedBytesForCurrentThread() - before) / (double)(Batch * Batches);
        return fastest / (double)Stopwatch.Frequency / Batch;
    }

    static void Main(string[] args)
    {
        var game = new DigestBench();
        List<Body> world = game.Begin(null, 0);
        var io = new StateIO();
        // The first two rounds are for the compiler.
        for (int round = -2; round < JsonValue.Parse(args[0]).Number; round++)
        {
            double digest = Timed(() => io.Read(game, world), out double bytes);
            double bare = Timed(() => Digest.Of(io.State.Words.Items, 0, io.State.Words.Count), out _);
            if (round >= 0)
            {
                Console.WriteLine(
                    JsonValue.NewObject().Set("digest", digest).Set("bare", bare).Set("bytes", bytes).ToString());
            }
        }
    }
}
