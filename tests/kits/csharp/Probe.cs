// The game of kits/vectors, with the faults that ../vectors.mjs describes.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;
using Runproof;

sealed class Mark
{
    public int Id;
    public float At;
}

sealed class ProbeWorld
{
    public readonly int[] Last = new int[2];
    public readonly List<Mark> Marks = new List<Mark>();
    public int Fuel, Score, Age;
    public double X = BitConverter.Int64BitsToDouble(long.MinValue);
    public bool Lit;
    public uint Random;
    public long Total;
    public ulong Mask = ulong.MaxValue;
    public byte[] Head;
    public string Title = "é\"✓";
}

sealed class Probe : Game<ProbeWorld>
{
    readonly string fault;
    int worlds;

    public Probe(string fault = null) : base("probe", "1")
    {
        this.fault = fault;
        AddInput("push", 0, 1);
        AddInput("turn", -127, 127);
        AddInput("big", int.MinValue, int.MaxValue);
        AddChannel("score");
        if (fault != "plain")
        {
            Restores = true;
            Import = ImportSteps;
        }
    }

    static JsonValue ImportSteps(string file, byte[] data)
    {
        int steps = int.Parse(Encoding.UTF8.GetString(data), CultureInfo.InvariantCulture);
        JsonValue tape = JsonValue.Parse("{\"seed\": 1, \"tracks\": {\"push\": [1, 1]}}").Set("steps", steps);
        return JsonValue.NewObject().Set("level", file).Set("tape", tape);
    }

    public override ProbeWorld Begin(byte[] level, uint seed)
    {
        Console.Write("{ stray\nand no line end");
        worlds++;
        return new ProbeWorld { Fuel = level.Length, Random = seed, Head = level.Take(5).ToArray() };
    }

    public override void Step(ProbeWorld world, StepInput input)
    {
        int turn = input["turn"];
        world.Random = unchecked(world.Random * 1664525 + 1013904223);
        world.Lit = world.Random > int.MaxValue;
        world.Total += input[2];
        if (input["push"] == 1 && world.Fuel > 0)
        {
            world.Fuel--;
            world.Score++;
            world.X += fault == "nan" && world.Score == 3 ? double.NaN : turn / 3.0;
            world.Last[0] = world.Last[1];
            world.Last[1] = turn;
            world.Marks.RemoveRange(0, world.Marks.Count / 3);
            world.Marks.Add(new Mark { Id = world.Score, At = turn / 4f });
        }
        if (++world.Age == 30)
        {
            world.Score += fault == "forgetful" ? 100 : 0;
            world.Total += fault == "leaky" ? worlds : 0;
        }
    }

    public override void State(ProbeWorld world, StateIO io)
    {
        io.Section("ship");
        world.Fuel = io.I32("fuel", world.Fuel, 0, 1000);
        io.Group("body");
        world.X = io.F64("x", world.X);
        world.Lit = io.Bool("lit", world.Lit);
        io.End();
        io.Array("last");
        world.Last[0] = io.I32("", world.Last[0]);
        world.Last[1] = io.I32("", world.Last[1]);
        io.End();

        io.Section("world");
        world.Random = io.U32("random", world.Random);
        world.Total = io.I64("total", world.Total);
        world.Mask = io.U64("mask", world.Mask);
        world.Head = io.Bytes("head", world.Head);
        world.Title = io.Text("title", world.Title);
        world.Score = io.I32("score", world.Score);

        io.Section("marks");
        io.Each("all", world.Marks, (mark, each) => NameMark(mark, each), () => new Mark(), 3);
    }

    static void NameMark(Mark mark, StateIO io)
    {
        mark.Id = io.I32("id", mark.Id);
        mark.At = io.F32("at", mark.At);
    }

    public override Outcome Result(ProbeWorld world, Channels channels)
    {
        channels["score"] = world.Score;
        return world.Fuel == 0 ? Outcome.Complete : Outcome.Playing;
    }
}
