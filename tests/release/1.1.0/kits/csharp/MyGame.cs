// The game as runproof sees it. The client and the runner both use this description.
using Runproof;

sealed class MyGame : Game<World>
{
    // Change the version whenever the same inputs could give another state, and add a runner to game.json.
    public MyGame() : base("lander", "1")
    {
        AddInput("thrust", 0, 1);
        AddInput("turn", -127, 127);
        AddChannel("score");
        // State names all of a world's values, so writing them over a new game restores it.
        Restores = true;
    }

    public override World Begin(byte[] level, uint seed) => new World(JsonValue.Parse(level), seed);

    public override void Step(World world, StepInput input) => world.Step(input["thrust"], input["turn"]);

    // Names each value that a step changes. Storing what io returns lets a poke write one back.
    public override void State(World world, StateIO io)
    {
        // A desync is filed under the first field that differs, so causes come before effects.
        io.Section("wind");
        world.Random = io.U32("random", world.Random);
        io.Section("ship");
        world.X = io.F64("x", world.X);
        world.Y = io.F64("y", world.Y);
        world.VX = io.F64("vx", world.VX);
        world.VY = io.F64("vy", world.VY);
        world.Fuel = io.I32("fuel", world.Fuel);
    }

    public override Outcome Result(World world, Channels channels)
    {
        channels["score"] = world.Score;
        return world.Outcome;
    }
}
