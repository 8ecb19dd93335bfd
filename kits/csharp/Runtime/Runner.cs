// The runner protocol: as a loop on the standard streams, or one line at a time.
using System;
using System.IO;
using System.Text;

namespace Runproof
{
    /// <summary>The runner, which the verifier starts to replay demos.</summary>
    public static class Runner
    {
        /// <summary>Answers the verifier until its input ends. Console.Out goes to stderr from here on.</summary>
        public static void Serve<TWorld>(Game<TWorld> game) where TWorld : class
        {
            var utf8 = new UTF8Encoding(false);
            var input = new StreamReader(Console.OpenStandardInput(), utf8);
            var output = new StreamWriter(Console.OpenStandardOutput(), utf8) { AutoFlush = true };
            Console.SetOut(Console.Error);
            output.Write(Greeting(game) + "\n");
            for (string line = input.ReadLine(); line != null; line = input.ReadLine())
            {
                if (!string.IsNullOrWhiteSpace(line))
                {
                    output.Write(Answer(game, line) + "\n");
                }
            }
        }

        /// <summary>For an engine that owns the loop: the line to write first.</summary>
        public static string Greeting(GameDeclaration game)
        {
            JsonValue inputs = JsonValue.NewObject();
            for (int i = 0; i < game.InputNames.Count; i++)
            {
                inputs.Set(game.InputNames[i], JsonValue.NewArray(game.Mins[i], game.Maxes[i]));
            }
            JsonValue ops = JsonValue.NewArray("pokes");
            if (game.Restores)
            {
                ops.Add("synctest");
            }
            if (game.Import != null)
            {
                ops.Add("import");
            }
            JsonValue channels = JsonValue.NewArray(game.ChannelNames, name => name);
            return JsonValue.NewObject()
                .Set("protocol", 1)
                .Set("inputs", inputs)
                .Set("channels", channels)
                .Set("ops", ops).ToString();
        }

        /// <summary>
        /// The line that answers a request's line. An exception of the game's Step passes through: let it
        /// end the runner, which blames no player.
        /// </summary>
        public static string Answer<TWorld>(Game<TWorld> game, string line) where TWorld : class
        {
            JsonValue id = JsonValue.Null;
            try
            {
                JsonValue request = Refusing("malformed", "the request", () => JsonValue.Parse(line));
                id = request["id"];
                return AnswerRequest(game, request, JsonValue.NewObject().Set("id", id)).ToString();
            }
            catch (KitException error)
            {
                JsonValue refusal = JsonValue.NewObject().Set("code", error.Code).Set("message", error.Message);
                return JsonValue.NewObject().Set("id", id).Set("error", refusal).ToString();
            }
        }

        /// <summary>Does some work, and makes a refusal of whatever it throws.</summary>
        internal static T Refusing<T>(string code, string place, Func<T> work)
        {
            try
            {
                return work();
            }
            catch (Exception error) when (!(error is OutOfMemoryException))
            {
                throw new KitException((error as KitException)?.Code ?? code, $"{place}: {error.Message}");
            }
        }

        private static JsonValue AnswerRequest<TWorld>(Game<TWorld> game, JsonValue request, JsonValue answer)
            where TWorld : class
        {
            switch (request["op"].Text)
            {
                case "level":
                    return answer.Set("levelHash", Digest.OfBytes(ReadLevel(request["path"].Text)));
                case "replay":
                    return AnswerReplay(game, request, answer);
                case "import":
                    return answer.Set("demo", Import(game, request));
                default:
                    throw new KitException("unsupported_feature", $"there is no operation {request["op"].Quote()}");
            }
        }

        private static byte[] ReadLevel(string path) =>
            Refusing("unreadable", path, () => LevelFile.Normal(File.ReadAllBytes(path)));

        private static JsonValue Import(GameDeclaration game, JsonValue request)
        {
            if (game.Import == null)
            {
                throw new KitException("unsupported_feature", $"{game.Name} imports no replay files");
            }
            JsonValue demo = Refusing("malformed", "import",
                () => game.Import(request["file"].Text, Convert.FromBase64String(request["data"].Text)));
            JsonValue tape = demo["tape"];
            if (!tape["steps"].IsWhole(1, int.MaxValue))
            {
                throw new KitException("malformed", "import: the replay has no steps");
            }
            return tape["seed"].IsSet ? demo : demo.Set("tape", tape.Set("seed", 0));
        }

        private static JsonValue AnswerReplay<TWorld>(Game<TWorld> game, JsonValue request, JsonValue answer)
            where TWorld : class
        {
            string path = request["path"].Text;
            byte[] level = ReadLevel(path);
            if (request["levelHash"].IsSet && request["levelHash"].Text?.ToLowerInvariant() != Digest.OfBytes(level))
            {
                throw new KitException("unreadable", $"{path} has changed since it was listed");
            }
            bool wantsSynctest = request["synctest"].IsTrue;
            if (wantsSynctest && !game.Restores)
            {
                throw new KitException("unsupported_feature",
                    $"synctest needs a game that restores, and {game.Name} does not say that it does");
            }
            Tape tape = Tape.Parse(game, request["tape"]);
            Func<Simulation<TWorld>> newGame = () =>
                Refusing("unreadable", path, () => new Simulation<TWorld>(game, level, tape.Seed));
            using (Simulation<TWorld> simulation = newGame())
            {
                new Replay<TWorld>(simulation, tape, request).Answer(answer);
            }
            return wantsSynctest
                ? answer.Set("synctest", new Synctest<TWorld>(newGame, tape, request["start"]).Search())
                : answer;
        }
    }
}
