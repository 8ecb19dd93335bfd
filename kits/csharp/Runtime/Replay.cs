// The runner's "replay": plays a tape once, and notes on the way what the request asks for.
using System.Collections.Generic;
using System.Linq;

namespace Runproof
{
    internal sealed class Replay<TWorld> where TWorld : class
    {
        private readonly Simulation<TWorld> simulation;
        private readonly Tape tape;
        private readonly JsonValue request;
        private readonly HashSet<int> digestsAt, statesAt;
        private readonly ILookup<int, JsonValue> pokes;
        private readonly JsonValue digests = JsonValue.NewArray();
        private readonly JsonValue states = JsonValue.NewObject();
        private readonly List<ulong[]> sectionRows = new List<ulong[]>();
        // The fingerprint so far, and then a step's digest.
        private readonly int[] chain = new int[4];

        public Replay(Simulation<TWorld> simulation, Tape tape, JsonValue request)
        {
            this.simulation = simulation;
            this.tape = tape;
            this.request = request;
            digestsAt = StepsIn("digestsAt");
            statesAt = StepsIn("statesAt");
            pokes = request["pokes"].Items.ToLookup(StepOfPoke);
        }

        /// <summary>Observes step 0, from a snapshot if one is set. Returns whether that is a new game.</summary>
        public static bool Begin(Simulation<TWorld> simulation, JsonValue start)
        {
            simulation.Observe();
            if (!start.IsSet)
            {
                return true;
            }
            if (!simulation.Game.Restores)
            {
                throw new KitException("bad_start", $"{simulation.Game.Name} cannot start from a snapshot");
            }
            ulong fresh = simulation.Digest;
            try
            {
                StateWriter.Restore(simulation.Game, simulation.World, start);
            }
            catch (KitException error)
            {
                throw error.At("start");
            }
            simulation.Observe();
            return simulation.Digest == fresh;
        }

        public void Answer(JsonValue answer)
        {
            var inputs = new TapeReader(tape);
            var trail = new List<ulong>();
            bool wantsTrail = request["trail"].IsTrue;
            ulong fingerprint = 0;
            int inputChanges = 0;
            answer.Set("steps", tape.Steps).Set("fresh", Begin(simulation, request["start"]));
            Note();
            while (simulation.Steps < tape.Steps)
            {
                bool counts = simulation.EndStep == null;
                simulation.Step(inputs.Next());
                ApplyPokes();
                simulation.Observe();
                Note();
                if (wantsTrail)
                {
                    trail.Add(simulation.Digest);
                }
                if (counts)
                {
                    fingerprint = Chain(fingerprint, simulation.Digest);
                    inputChanges = inputs.Changes;
                }
            }
            answer.Set("digests", digests)
                .Set("result", simulation.Result(JsonValue.Null))
                .Set("fingerprint", Digest.Hex(fingerprint))
                .Set("inputChanges", inputChanges)
                .Set("trail", wantsTrail ? Digest.Trail(trail) : null)
                .Set(
                    "sections", request["sections"].IsTrue ? simulation.SectionTrails(sectionRows) : default(JsonValue))
                .Set("states", request["statesAt"].IsSet ? states : default(JsonValue));
        }

        private ulong Chain(ulong fingerprint, ulong digest)
        {
            unchecked
            {
                chain[0] = (int)(fingerprint >> 32);
                chain[1] = (int)fingerprint;
                chain[2] = (int)(digest >> 32);
                chain[3] = (int)digest;
            }
            return Digest.Of(chain, 0, chain.Length);
        }

        private void Note()
        {
            if (digestsAt.Contains(simulation.Steps))
            {
                digests.Add(Digest.Hex(simulation.Digest));
                sectionRows.Add(request["sections"].IsTrue ? simulation.IO.State.SectionDigests() : null);
            }
            if (statesAt.Contains(simulation.Steps))
            {
                states.Set(JsonValue.Spell(simulation.Steps), simulation.Snapshot());
            }
        }

        private HashSet<int> StepsIn(string key)
        {
            var steps = new HashSet<int>();
            int least = 0;
            foreach (JsonValue step in request[key].Items)
            {
                if (!step.IsWhole(least, tape.Steps))
                {
                    throw new KitException("malformed", $"{key}: expected rising steps within the tape");
                }
                steps.Add((int)step.Number);
                least = (int)step.Number + 1;
            }
            return steps;
        }

        private int StepOfPoke(JsonValue poke)
        {
            if (!poke["step"].IsWhole(1, tape.Steps))
            {
                throw KitException.BadInput(
                    $"a poke at step {poke["step"].Quote()}, but the tape has steps 1 to {tape.Steps}");
            }
            return (int)poke["step"].Number;
        }

        private void ApplyPokes()
        {
            try
            {
                foreach (JsonValue poke in pokes[simulation.Steps])
                {
                    ulong before = simulation.IO.Read(simulation.Game, simulation.World);
                    bool isChange = StateWriter.Poke(simulation.Game, simulation.World, poke);
                    if (isChange && simulation.IO.Read(simulation.Game, simulation.World) == before)
                    {
                        throw KitException.BadInput(
                            $"{poke["path"].Text} did not change: the game's State must store what io returns");
                    }
                }
            }
            catch (KitException error)
            {
                throw error.At($"poke at step {simulation.Steps}");
            }
        }
    }
}
