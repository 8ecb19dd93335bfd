// Bounce as runproof sees it. With no argument it is the runner; with a file's name, a bot records a run.
using System.IO;
using Runproof;

sealed class BounceGame : Game<Court>
{
    BounceGame() : base("bounce", "1") { AddInput("move", -127, 127); AddChannel("bounces"); Restores = true; }

    public override Court Begin(byte[] level, uint seed) => new Court(JsonValue.Parse(level), seed);
    public override void Step(Court court, StepInput input) => court.Step(input["move"]);
    public override void State(Court court, StateIO io) => court.NameValues(io);
    public override Outcome Result(Court court, Channels channels)
    {
        channels["bounces"] = court.Bounces;
        return court.Outcome;
    }

    static void Main(string[] args)
    {
        if (args.Length == 0)
        {
            Runner.Serve(new BounceGame());
            return;
        }
        var run = new Recording<Court>(new BounceGame(), File.ReadAllBytes("levels/court.json"), 7);
        while (run.Outcome == Outcome.Playing) run.Step(run.World.Bot);
        File.WriteAllBytes(args[0], run.Demo());
    }
}
