// The tests of the C# kit that need no other process. Each throws if it fails.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using Runproof;

sealed class KitTests
{
    readonly JsonValue vectors, playing, ended;

    public KitTests(JsonValue vectors)
    {
        this.vectors = vectors;
        playing = vectors["runs"][1];
        ended = vectors["runs"][2];
    }

    public Action[] All => new Action[]
    {
        DigestsAreThoseOfTheVectors,
        RecordingsGiveTheDemosAndSnapshotsOfTheVectors,
        BadInputIsRefusedBeforeItIsPlayed,
        RewoundRunIsTheRunThatNeverWentWrong,
        CutNamesWhatIsNotAsItWas,
        StepsBeforeANaNStillMakeADemo,
        MistakesInNamingAreNamed,
        HistoryGivesEveryStepOfAStateThatGrows,
        PastItsBudgetTheTapeIsPlayedAgain,
        SelfCheckTellsItsTwoCausesApart,
        GhostPlaysOnItsOwnLevelOnly,
        ImportedReplayNeedsStepsButNoSeed,
        EveryDoubleReadsBack,
        DamagedJsonIsReadOrRefused,
    };

    static void Same(JsonValue found, JsonValue expected)
    {
        Difference difference = Difference.Find(found, expected);
        if (difference != null)
        {
            throw new InvalidOperationException($"{difference.Path}: found {difference.A}, expected {difference.B}");
        }
    }

    static void Throws(string message, Action work)
    {
        try
        {
            work();
        }
        catch (Exception error) when (error.Message.Contains(message))
        {
            return;
        }
        throw new InvalidOperationException($"expected an exception with: {message}");
    }

    static byte[] LevelOf(JsonValue vector) => Convert.FromBase64String(vector["level"].Text);

    static JsonValue DemoOf(Recording<ProbeWorld> run) => JsonValue.Parse(run.Demo());

    static IEnumerable<int[]> StepsOf(JsonValue vector) => vector["plays"].Items.SelectMany(
        row => Enumerable.Repeat(row.Items.Skip(1).Select(value => (int)value.Number).ToArray(), (int)row[0].Number));

    static Recording<ProbeWorld> Begun(JsonValue vector, string fault = null, int historyBytes = 1 << 20)
    {
        var options = new RecordOptions { HistoryBytes = historyBytes };
        return new Recording<ProbeWorld>(new Probe(fault), LevelOf(vector), (uint)vector["seed"].Number, options);
    }

    static Recording<ProbeWorld> Play(Recording<ProbeWorld> run, IEnumerable<int[]> steps)
    {
        steps.ToList().ForEach(run.Step);
        return run;
    }

    public static Recording<ProbeWorld> Recorded(JsonValue vector) => Play(Begun(vector), StepsOf(vector));

    /// <summary>A run whose score is edited between steps 6 and 7.</summary>
    Recording<ProbeWorld> Edited(int historyBytes)
    {
        Recording<ProbeWorld> run = Play(Begun(playing, null, historyBytes), StepsOf(playing).Take(6));
        run.World.Score += 50;
        return Play(run, StepsOf(playing).Skip(6));
    }

    void DigestsAreThoseOfTheVectors()
    {
        foreach (JsonValue vector in vectors["digests"].Items)
        {
            int[] words = vector["words"].Items.Select(word => unchecked((int)(uint)word.Number)).ToArray();
            Same(Digest.Hex(Digest.Of(words, 0, words.Length)), vector["digest"]);
        }
    }

    void RecordingsGiveTheDemosAndSnapshotsOfTheVectors()
    {
        foreach (JsonValue vector in vectors["runs"].Items.Where(run => !run["pokes"].IsSet))
        {
            Recording<ProbeWorld> run = Recorded(vector);
            Same(DemoOf(run), vector["demo"]);
            foreach (string step in vector["states"].Keys)
            {
                Same(run.Snapshot((int)JsonValue.Parse(step).Number).State, vector["states"][step]);
            }
        }
    }

    void BadInputIsRefusedBeforeItIsPlayed()
    {
        Recording<ProbeWorld> run = Begun(playing);
        Throws("step 1: turn is -128, not a whole number from -127 to 127", () => run.Step(1, -128, 0));
        Throws("expected a value for each of push, turn, big", () => run.Step(1));
        Same(DemoOf(Play(run, StepsOf(playing))), playing["demo"]);
    }

    void RewoundRunIsTheRunThatNeverWentWrong()
    {
        foreach (int step in new[] { 0, 1, 59, 60, 61, (int)ended["demo"]["claim"]["endStep"].Number, 130 })
        {
            var wrong = Enumerable.Repeat(new[] { 1, 9, 9 }, 70);
            Recording<ProbeWorld> run = Play(Begun(ended), StepsOf(ended).Take(step).Concat(wrong));
            run.Rewind(step);
            Same(DemoOf(Play(run, StepsOf(ended).Skip(step))), ended["demo"]);
            Same(run.Snapshot(130).State, Recorded(ended).Snapshot(130).State);
        }
    }

    void CutNamesWhatIsNotAsItWas()
    {
        Recording<ProbeWorld> run = Recorded(playing), shorter = Play(Begun(playing), StepsOf(playing).Take(2));
        Throws("not as it was after step 2: ship.fuel differs", () => run.Cut(2));
        run.Cut(2, shorter.World);
        Same(DemoOf(run), DemoOf(shorter));
    }

    void StepsBeforeANaNStillMakeADemo()
    {
        Recording<ProbeWorld> run = Begun(playing, "nan");
        Throws("step 3: ship.body.x is NaN", () => Play(run, StepsOf(playing)));
        Throws("step 3 failed", () => run.Step(0, 0, 0));
        Same(DemoOf(run), DemoOf(Play(Begun(playing), StepsOf(playing).Take(2))));
    }

    /// <summary>A game whose world is a text that grows at each step.</summary>
    sealed class Growing : Game<StringBuilder>
    {
        readonly Action<string, StateIO> name;

        public Growing(Action<string, StateIO> name) : base("growing", "1")
        {
            this.name = name;
            Import = (file, data) => JsonValue.Parse("{\"tape\": {\"steps\": " + file + "}}");
        }

        public static Recording<StringBuilder> Play(int steps, Action<string, StateIO> name)
        {
            var run = new Recording<StringBuilder>(new Growing(name), Array.Empty<byte>(), 1);
            while (run.Steps < steps)
            {
                run.Step();
            }
            return run;
        }

        public override StringBuilder Begin(byte[] level, uint seed) => new StringBuilder();

        public override void Step(StringBuilder world, StepInput input) => world.Append('✓');

        public override void State(StringBuilder world, StateIO io) => name(world.ToString(), io);

        public override Outcome Result(StringBuilder world, Channels channels) => Outcome.Playing;
    }

    static void MistakesInNamingAreNamed()
    {
        Throws("state.n: it is named twice", () => Growing.Play(1, (text, io) => io.I32("n", io.I32("n", 1))));
        Throws("\"a.b\" cannot be a name", () => Growing.Play(1, (text, io) => io.I32("a.b", 1)));
        Throws("state.title is null", () => Growing.Play(1, (text, io) => io.Text("title", null)));
        Throws("without its End()", () => Growing.Play(1, (text, io) => io.Group("open")));
        Throws("step 1: section \"s✓\" came", () => Growing.Play(1, (text, io) => io.Section("s" + text)));
        Throws("names no value", () => Growing.Play(1, (text, io) => { }));
    }

    static void HistoryGivesEveryStepOfAStateThatGrows()
    {
        Recording<StringBuilder> run = Growing.Play(100, (text, io) =>
        {
            io.Text("text", text);
            Enumerable.Range(0, io.List("all", text.Length % 37)).ToList().ForEach(i => io.F64("", i));
            io.End();
        });
        for (int step = 0; step <= 100; step++)
        {
            JsonValue all = JsonValue.NewArray(Enumerable.Range(0, step % 37), i => i);
            Same(run.Snapshot(step).State["state"],
                JsonValue.NewObject().Set("text", new string('✓', step)).Set("all", all));
        }
    }

    void PastItsBudgetTheTapeIsPlayedAgain()
    {
        Recording<ProbeWorld> run = Edited(1500);
        StepSnapshot early = run.Snapshot(7), late = run.Snapshot(100);
        Same(JsonValue.NewArray(early.IsLive, early.State["world"]["score"]), JsonValue.NewArray(true, 54));
        Same(JsonValue.NewArray(late.IsLive, late.State["world"]["score"]), JsonValue.NewArray(false, 7));
    }

    void SelfCheckTellsItsTwoCausesApart()
    {
        Func<SelfCheckFinding, string> brief = found => $"{found.IsOutsideWrite} {found.Step} {found.Path}";
        Same(Recorded(ended).SelfCheck() == null, true);
        Same(brief(Edited(1500).SelfCheck()), "True 7 world.score");
        Same(brief(Edited(0).SelfCheck()), "True 7 ");
        Same(brief(Play(Begun(playing, "leaky"), StepsOf(playing)).SelfCheck()), "False 30 world.total");
    }

    void GhostPlaysOnItsOwnLevelOnly()
    {
        byte[] demo = Recorded(ended).Demo();
        var ghost = new Playback<ProbeWorld>(new Probe(), LevelOf(ended), demo);
        Same(Enumerable.Range(0, 200).Count(i => ghost.Step()), 131);
        Same(ghost.World.X, ended["states"]["131"]["ship"]["body"]["x"]);
        Throws("another level", () => new Playback<ProbeWorld>(new Probe(), new byte[1], demo).Step());
    }

    static void ImportedReplayNeedsStepsButNoSeed()
    {
        JsonValue request = JsonValue.NewObject().Set("op", "import").Set("data", "");
        Func<string, JsonValue> ask = file =>
            JsonValue.Parse(Runner.Answer(new Growing(null), request.Set("file", file).ToString()));
        Same(ask("2")["demo"]["tape"]["seed"], 0);
        Same(ask("0")["error"]["code"], "malformed");
    }

    static void EveryDoubleReadsBack()
    {
        var random = new Random(1);
        var bytes = new byte[8];
        for (int i = 0; i < 20000; i++)
        {
            random.NextBytes(bytes);
            JsonValue number = BitConverter.ToDouble(bytes, 0);
            Same(number.Kind == JsonKind.Text || JsonValue.Parse(number.ToString()).Number == number.Number, true);
        }
    }

    void DamagedJsonIsReadOrRefused()
    {
        const string Marks = "{}[]\",:\\u-+.eE019tfn \n\0";
        var random = new Random(1);
        string whole = ended["states"].ToString();
        for (int i = 0; i < 5000; i++)
        {
            var text = new StringBuilder(whole, 0, i % 2 == 0 ? whole.Length : 1 + random.Next(whole.Length), 0);
            text[random.Next(text.Length)] = Marks[random.Next(Marks.Length)];
            try
            {
                JsonValue read = JsonValue.Parse(text.ToString());
                Same(JsonValue.Parse(read.ToString()), read);
            }
            catch (FormatException error) when (error.Message.Contains(": expected "))
            {
                continue;
            }
        }
        Throws("line 2, column 3: expected a value", () => JsonValue.Parse("[1,\n  ]"));
        Throws("nesting", () => JsonValue.Parse(new string('[', 100000)));
    }
}
