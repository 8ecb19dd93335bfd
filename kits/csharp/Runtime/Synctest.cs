// Looks for state outside the snapshot. The tape is played once without a stop, and again with a
// restore before every step; the first digest that differs is where it matters.
using System;
using System.Collections.Generic;

namespace Runproof
{
    internal sealed class Synctest<TWorld> where TWorld : class
    {
        // Making a world can take milliseconds, so only so many of the restores are into a new one.
        private const int NewWorlds = 256;

        private readonly Func<Simulation<TWorld>> newGame;
        private readonly Tape tape;
        private readonly JsonValue start;
        private readonly List<ulong> digests = new List<ulong>();

        public Synctest(Func<Simulation<TWorld>> newGame, Tape tape, JsonValue start)
        {
            this.newGame = newGame;
            this.tape = tape;
            this.start = start;
        }

        public JsonValue Search()
        {
            PlayThrough(tape.Steps, digests);
            int stride = tape.Steps / NewWorlds + 1;
            JsonValue finding = PlayRestoring(0, stride);
            if (finding["found"].IsSet && stride > 1)
            {
                // What only a new world forgets may have mattered sooner, between two of them.
                double step = finding["step"].Number;
                JsonValue closer = PlayRestoring(Math.Max((int)step - NewWorlds, 0), 1);
                finding = closer["step"].IsWhole(0, step) ? closer : finding;
            }
            return finding["found"].IsSet
                ? finding.Set("expected", PlayThrough((int)finding["step"].Number, null))
                : finding;
        }

        private JsonValue PlayThrough(int steps, List<ulong> into)
        {
            using (Simulation<TWorld> simulation = newGame())
            {
                var inputs = new TapeReader(tape);
                Replay<TWorld>.Begin(simulation, start);
                while (simulation.Steps < steps)
                {
                    simulation.Step(inputs.Next());
                    simulation.Observe();
                    into?.Add(simulation.Digest);
                }
                return simulation.Snapshot();
            }
        }

        /// <summary>New worlds come every so many steps from one step on.</summary>
        private JsonValue PlayRestoring(int from, int stride)
        {
            Simulation<TWorld> simulation = newGame();
            var inputs = new TapeReader(tape);
            int restoredAt = 0;
            try
            {
                Replay<TWorld>.Begin(simulation, start);
                for (int step = 0; step < tape.Steps; step++)
                {
                    JsonValue snapshot = simulation.Snapshot();
                    if (step >= from && (step - from) % stride == 0)
                    {
                        simulation.Dispose();
                        simulation = newGame();
                        simulation.Steps = restoredAt = step;
                    }
                    string refused = RefusalOf(simulation, snapshot);
                    if (refused != null)
                    {
                        return Finding(step + 1, step).Set("restoredAt", step).Set("refused", refused);
                    }
                    simulation.Step(inputs.Next());
                    simulation.Observe();
                    if (simulation.Digest != digests[step])
                    {
                        return Finding(step + 1, step + 1)
                            .Set("restoredAt", restoredAt)
                            .Set("found", simulation.Snapshot());
                    }
                }
                return Finding(tape.Steps, JsonValue.Null);
            }
            finally
            {
                simulation.Dispose();
            }
        }

        private static JsonValue Finding(int restores, JsonValue step) =>
            JsonValue.NewObject().Set("restores", restores).Set("step", step);

        /// <summary>Restores a snapshot, and returns why the game refused it, or null.</summary>
        private static string RefusalOf(Simulation<TWorld> simulation, JsonValue snapshot)
        {
            try
            {
                StateWriter.Restore(simulation.Game, simulation.World, snapshot);
                return null;
            }
            catch (KitException error)
            {
                return error.Message;
            }
        }
    }
}
