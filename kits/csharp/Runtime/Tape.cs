// Tracks: for each input, pairs of the steps since its last change and its new value.
using System.Collections.Generic;
using System.Linq;

namespace Runproof
{
    /// <summary>A seed and the inputs of some steps, all within their ranges.</summary>
    internal sealed class Tape
    {
        private const int MostSteps = 100000000;

        public readonly GameDeclaration Game;
        public readonly uint Seed;
        /// <summary>For each input, pairs of a step and the value from then on.</summary>
        public readonly List<int>[] Changes;
        public int Steps;

        public Tape(GameDeclaration game, uint seed)
        {
            Game = game;
            Seed = seed;
            Changes = game.InputNames.Select(name => new List<int>()).ToArray();
        }

        /// <summary>Checks all of an untrusted tape, so that the game never meets a bad input.</summary>
        public static Tape Parse(GameDeclaration game, JsonValue json)
        {
            JsonValue tracks = json["tracks"];
            if (tracks.Kind != JsonKind.Object || json["frames"].IsSet || json["packed"].IsSet)
            {
                throw KitException.BadInput(
                    $"tape: {game.Name} reads \"tracks\", with no \"frames\" or \"packed\" beside them");
            }
            var tape = new Tape(game, (uint)WholeMember(json, "seed", uint.MaxValue));
            tape.Steps = (int)WholeMember(json, "steps", MostSteps);
            foreach (string name in tracks.Keys)
            {
                tape.ParseTrack(name, tracks[name]);
            }
            return tape;
        }

        private static double WholeMember(JsonValue tape, string key, uint max)
        {
            if (!tape[key].IsWhole(0, max))
            {
                throw KitException.BadInput($"tape.{key} is {tape[key].Quote()}, not a whole number from 0 to {max}");
            }
            return tape[key].Number;
        }

        private void ParseTrack(string name, JsonValue track)
        {
            int input = Game.InputNames.IndexOf(name);
            if (input < 0)
            {
                string declared = string.Join(", ", Game.InputNames);
                throw KitException.BadInput(
                    $"tape.tracks: {((JsonValue)name).Quote()} is not an input of {Game.Name}, which has {declared}");
            }
            if (track.Kind != JsonKind.Array || track.Items.Count % 2 != 0)
            {
                throw KitException.BadInput($"tape.tracks.{name}: expected a list of pairs: steps, value");
            }
            for (int at = 0, step = 0; at < track.Items.Count; at += 2)
            {
                if (!track[at].IsWhole(1, Steps - step))
                {
                    string wait = $"a wait of {track[at].Quote()} after step {step}";
                    throw KitException.BadInput($"tape.tracks.{name}[{at}]: {wait} reaches no later step of {Steps}");
                }
                step += (int)track[at].Number;
                CheckValue(step, input, track[at + 1]);
                Change(step, input, (int)track[at + 1].Number);
            }
        }

        private void CheckValue(int step, int input, JsonValue value)
        {
            if (!value.IsWhole(Game.Mins[input], Game.Maxes[input]))
            {
                string range = $"from {JsonValue.Spell(Game.Mins[input])} to {Game.Maxes[input]}";
                throw KitException.BadInput(
                    $"step {step}: {Game.InputNames[input]} is {value.Quote()}, not a whole number {range}");
            }
        }

        private void Change(int step, int input, int value)
        {
            List<int> changes = Changes[input];
            if (value != (changes.Count > 0 ? changes[changes.Count - 1] : 0))
            {
                changes.Add(step);
                changes.Add(value);
            }
        }

        /// <summary>Checks what a player gave for the next step.</summary>
        public void Check(int[] values)
        {
            if (values.Length != Changes.Length)
            {
                string declared = string.Join(", ", Game.InputNames);
                throw KitException.BadInput(
                    $"step {Steps + 1}: expected a value for each of {declared}, and got {values.Length}");
            }
            for (int input = 0; input < values.Length; input++)
            {
                CheckValue(Steps + 1, input, values[input]);
            }
        }

        public void Add(int[] values)
        {
            Steps++;
            for (int input = 0; input < values.Length; input++)
            {
                Change(Steps, input, values[input]);
            }
        }

        /// <summary>Forgets the steps after one.</summary>
        public void Cut(int step)
        {
            Steps = step;
            foreach (List<int> changes in Changes)
            {
                while (changes.Count > 0 && changes[changes.Count - 2] > step)
                {
                    changes.RemoveRange(changes.Count - 2, 2);
                }
            }
        }

        public JsonValue ToJson()
        {
            JsonValue tracks = JsonValue.NewObject();
            for (int input = 0; input < Changes.Length; input++)
            {
                List<int> changes = Changes[input];
                JsonValue track = JsonValue.NewArray();
                for (int at = 0; at < changes.Count; at += 2)
                {
                    track.Add(changes[at] - (at > 0 ? changes[at - 2] : 0)).Add(changes[at + 1]);
                }
                tracks.Set(Game.InputNames[input], track);
            }
            return JsonValue.NewObject().Set("seed", Seed).Set("steps", Steps).Set("tracks", tracks);
        }
    }

    internal sealed class TapeReader
    {
        private readonly Tape tape;
        private readonly int[] cursors;
        private readonly int[] values;
        private int step;

        public TapeReader(Tape tape)
        {
            this.tape = tape;
            cursors = new int[tape.Changes.Length];
            values = new int[tape.Changes.Length];
        }

        /// <summary>How many steps so far had a change.</summary>
        public int Changes { get; private set; }

        public int[] Next()
        {
            step++;
            bool hasChanged = false;
            for (int input = 0; input < values.Length; input++)
            {
                List<int> changes = tape.Changes[input];
                if (cursors[input] < changes.Count && changes[cursors[input]] == step)
                {
                    values[input] = changes[cursors[input] + 1];
                    cursors[input] += 2;
                    hasChanged = true;
                }
            }
            Changes += hasChanged ? 1 : 0;
            return values;
        }
    }
}
