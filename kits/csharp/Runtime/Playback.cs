// Plays a demo step by step, as for a ghost.
using System;

namespace Runproof
{
    /// <summary>A demo being played.</summary>
    public sealed class Playback<TWorld> : IDisposable where TWorld : class
    {
        private readonly Tape tape;
        private readonly TapeReader inputs;
        private readonly Simulation<TWorld> simulation;

        /// <summary>Takes an uncompressed demo of this level and this version of the game.</summary>
        public Playback(Game<TWorld> game, byte[] level, byte[] demo)
        {
            JsonValue json =
                Runner.Refusing("malformed", "the demo is not uncompressed JSON", () => JsonValue.Parse(demo));
            tape = Tape.Parse(game, json["tape"]);
            if (json["levelHash"].Text?.ToLowerInvariant() != LevelFile.Hash(level))
            {
                throw new KitException("unknown_level", "the demo was recorded on another level");
            }
            if ((json["gameVersion"].Text ?? game.Version) != game.Version)
            {
                throw new KitException("unknown_game_version",
                    $"the demo is of version {json["gameVersion"].Quote()}, not \"{game.Version}\"");
            }
            inputs = new TapeReader(tape);
            simulation = new Simulation<TWorld>(game, LevelFile.Normal(level), tape.Seed);
        }

        /// <summary>The world to draw.</summary>
        public TWorld World => simulation.World;

        /// <summary>How many steps have been played.</summary>
        public int Steps => simulation.Steps;

        /// <summary>Plays the next step, or returns false at the tape's end.</summary>
        public bool Step()
        {
            if (Steps == tape.Steps)
            {
                return false;
            }
            simulation.Step(inputs.Next());
            return true;
        }

        /// <summary>Disposes of the world.</summary>
        public void Dispose() => simulation.Dispose();
    }
}
