// The runner, and the client, with a bot where your player's controls would be.
//   --runner                                  answers the verifier
//   [--seed N] [--output FILE]                records a run
//   --check                                   replays it, as your tests should
//   --url URL --series NAME --name NAME       plays for a rank; or --board NAME
using System;
using System.IO;
using System.Linq;
using System.Threading.Tasks;
using Runproof;

static class Program
{
    const string LevelName = "first";
    const int LongestRun = 3600;
    static readonly MyGame Game = new MyGame();

    static byte[] Level => File.ReadAllBytes(Path.Combine(AppContext.BaseDirectory, $"../levels/{LevelName}.json"));

    static int Main(string[] args)
    {
        if (args.Contains("--runner"))
        {
            Runner.Serve(Game);
            return 0;
        }
        try
        {
            return Option(args, "--url") == null ? PlayOffline(args) : PlayForRank(args).GetAwaiter().GetResult();
        }
        catch (Exception error) when (error is BoardException || error is FormatException || error is IOException)
        {
            return Fail(error.Message);
        }
    }

    static string Option(string[] args, string name) => args.SkipWhile(arg => arg != name).ElementAtOrDefault(1);

    static int Fail(string message)
    {
        Console.Error.WriteLine(message);
        return 1;
    }

    static Recording<World> Play(uint seed)
    {
        var options = new RecordOptions { Level = LevelName, Platform = Environment.OSVersion.Platform.ToString() };
        var run = new Recording<World>(Game, Level, seed, options);
        while (run.Outcome == Outcome.Playing && run.Steps < LongestRun)
        {
            World world = run.World;
            double turn = 40 * (world.Pad - world.X) - 60 * world.VX;
            run.Step(world.VY < -1.5 - world.Y ? 1 : 0, (int)Math.Max(-127, Math.Min(turn, 127)));
        }
        Console.WriteLine($"{run.Result["state"].Text} after {run.Steps} steps, score {run.Result["score"]}");
        return run;
    }

    static int PlayOffline(string[] args)
    {
        if (!uint.TryParse(Option(args, "--seed") ?? "1", out uint seed))
        {
            return Fail("--seed takes a whole number from 0 to 4294967295");
        }
        Recording<World> run = Play(seed);
        if (!args.Contains("--check"))
        {
            File.WriteAllBytes(Option(args, "--output") ?? "run.demo.json", run.Demo());
            return 0;
        }
        SelfCheckFinding finding = run.SelfCheck();
        if (finding != null)
        {
            return Fail(finding.Message);
        }
        Console.WriteLine("the replay matches at every step");
        return 0;
    }

    static async Task<int> PlayForRank(string[] args)
    {
        string name = Option(args, "--name") ?? "bot";
        string series = Option(args, "--series"), board = Option(args, "--board");
        if (series == null && board == null)
        {
            return Fail("--url needs --series NAME or --board NAME");
        }
        var client = new BoardClient(Option(args, "--url"), new FileStorage($"saved/{Uri.EscapeDataString(name)}"));
        client.OnTrouble = (kept, error) => Console.Error.WriteLine(error?.Message ?? "pending");
        await client.Resume();
        await client.SignIn(name);
        Ticket ticket = await (series == null
            ? client.BoardTicket(board, Game.Version)
            : client.SeriesTicket(series, LevelName, Game.Version));
        Recording<World> run = Play(ticket.Seed);
        // A board refuses a run that comes back sooner than a person could have played it.
        await Task.Delay(TimeSpan.FromSeconds(run.Steps / 60.0));
        JsonValue answer = await client.Submit(ticket, run);
        if (answer["verdict"].Text != "verified")
        {
            return Fail(answer["detail"].Text ?? $"the run {answer["verdict"].Text}");
        }
        JsonValue places = series == null ? JsonValue.NewArray(answer.Set("board", board)) : answer["boards"];
        foreach (JsonValue place in places.Items)
        {
            string standing = place["rank"].IsSet ? $"rank {place["rank"]}" : "not ranked yet";
            Console.WriteLine($"{place["board"].Text}: {standing}");
        }
        await PlayGhost(client, (await client.Read(places[0]["board"].Text, limit: 1))["entries"][0]);
        return 0;
    }

    static async Task PlayGhost(BoardClient client, JsonValue entry)
    {
        try
        {
            var ghost = new Playback<World>(Game, Level, await client.Ghost(entry["run"].Text ?? ""));
            while (ghost.Step())
            {
                // Draw ghost.World here.
            }
            Console.WriteLine($"ghost of {entry["name"].Text}: {ghost.Steps} steps, score {ghost.World.Score}");
        }
        catch (BoardException)
        {
            // The board does not make its demos public.
        }
    }
}
