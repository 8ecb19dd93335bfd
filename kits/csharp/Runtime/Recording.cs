// The recorder, which plays a live game and makes its demo.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;

namespace Runproof
{
    /// <summary>How to record.</summary>
    public sealed class RecordOptions
    {
        /// <summary>The level's name, as a label.</summary>
        public string Level { get; set; }

        /// <summary>A label by which desyncs are grouped.</summary>
        public string Platform { get; set; }

        /// <summary>A label by which desyncs are grouped.</summary>
        public string BuildStamp { get; set; }

        /// <summary>The steps between checkpoints.</summary>
        public int CheckpointEvery { get; set; } = 60;

        /// <summary>The memory for the live state's history.</summary>
        public int HistoryBytes { get; set; } = 8 << 20;
    }

    /// <summary>The state after one step.</summary>
    public sealed class StepSnapshot
    {
        /// <summary>Makes one.</summary>
        public StepSnapshot(JsonValue state, bool isLive)
        {
            State = state;
            IsLive = isLive;
        }

        /// <summary>The snapshot.</summary>
        public JsonValue State { get; }

        /// <summary>False if the history did not reach the step, so that the tape was played again.</summary>
        public bool IsLive { get; }
    }

    /// <summary>A live game and its recording.</summary>
    public sealed class Recording<TWorld> : IDisposable where TWorld : class
    {
        internal readonly Tape Tape;
        internal readonly Simulation<TWorld> Live;
        /// <summary>One for each step, from step 0.</summary>
        internal readonly List<ulong> Digests = new List<ulong>();
        private readonly byte[] level;
        private readonly RecordOptions labels;
        private readonly int every;
        private readonly History history;
        // The sections' digests at each multiple of every.
        private readonly List<ulong[]> sectionRows = new List<ulong[]>();
        // The state after the last recorded step, whatever has happened to the world since.
        private readonly State latest;

        /// <summary>Begins a new game, and records it.</summary>
        public Recording(Game<TWorld> game, byte[] level, uint seed, RecordOptions options = null)
        {
            labels = options ?? new RecordOptions();
            if (labels.CheckpointEvery < 1 || labels.HistoryBytes < 0)
            {
                throw new ArgumentException("CheckpointEvery is at least 1, and HistoryBytes at least 0");
            }
            this.level = LevelFile.Normal(level);
            every = labels.CheckpointEvery;
            history = new History(labels.HistoryBytes);
            Tape = new Tape(game, seed);
            Live = new Simulation<TWorld>(game, this.level, seed);
            latest = new State(Live.IO.State.Names);
            Live.Observe();
            Note();
        }

        /// <summary>The live world. Rewind replaces it.</summary>
        public TWorld World => Live.World;

        /// <summary>How many steps are recorded.</summary>
        public int Steps => Tape.Steps;

        /// <summary>How the run stands. It is frozen once it is not Playing.</summary>
        public Outcome Outcome => Live.Outcome;

        /// <summary>The result that the demo will claim.</summary>
        public JsonValue Result => Live.Result();

        /// <summary>
        /// Plays and records a step, with the inputs in the order declared. A bad one throws before
        /// anything is played. Pass the same array each time to allocate nothing.
        /// </summary>
        public void Step(params int[] inputs)
        {
            if (Live.Steps != Steps)
            {
                throw new InvalidOperationException($"step {Live.Steps} failed, so rewind before going on");
            }
            Tape.Check(inputs);
            Live.Step(inputs);
            Live.Observe();
            Tape.Add(inputs);
            Note();
        }

        private void Note()
        {
            State state = Live.IO.State;
            Digests.Add(Live.Digest);
            history.Add(Steps, latest, state);
            latest.Copy(state);
            if (Steps > 0 && Steps % every == 0)
            {
                sectionRows.Add(state.SectionDigests());
            }
        }

        /// <summary>Goes back to just after a step, by playing the tape that far in a new world.</summary>
        public void Rewind(int step)
        {
            TWorld unwanted = Replayed(step).World;
            try
            {
                TWorld old = World;
                Cut(step, unwanted);
                unwanted = old;
            }
            finally
            {
                (unwanted as IDisposable)?.Dispose();
            }
        }

        /// <summary>As Rewind, for a game that has put its own world back. Throws if that is not as it was.</summary>
        public void Cut(int step, TWorld world = null)
        {
            CheckStep(step);
            world = world ?? World;
            if (Live.IO.Read(Live.Game, world) != Digests[step])
            {
                State recorded = LiveState(step);
                string where = recorded == null
                    ? ""
                    : $": {Difference.Find(recorded.Snapshot(), Live.Snapshot())?.Path} differs";
                throw new KitException("bad_start", $"the world is not as it was after step {step}{where}");
            }
            Live.World = world;
            Live.Steps = step;
            if (Live.EndStep == null || Live.EndStep > step)
            {
                Live.TakeResult();
            }
            Tape.Cut(step);
            history.Cut(step);
            latest.Copy(Live.IO.State);
            Digests.RemoveRange(step + 1, Digests.Count - step - 1);
            sectionRows.RemoveRange(step / every, sectionRows.Count - step / every);
        }

        /// <summary>The demo's file.</summary>
        public byte[] Demo()
        {
            if (Steps == 0)
            {
                throw new InvalidOperationException("a demo needs at least one step");
            }
            JsonValue demo = JsonValue.NewObject()
                .Set("format", "runproof.demo")
                .Set("version", 1)
                .Set("game", Live.Game.Name)
                .Set("gameVersion", Live.Game.Version)
                .Set("level", labels.Level)
                .Set("levelHash", Digest.OfBytes(level))
                .Set("platform", labels.Platform)
                .Set("buildStamp", labels.BuildStamp)
                .Set("tape", Tape.ToJson())
                .Set("checkpoints", Checkpoints())
                .Set("claim", Result);
            return Encoding.UTF8.GetBytes(demo.ToString());
        }

        private JsonValue Checkpoints()
        {
            var rows = new List<ulong[]>(sectionRows);
            if (Steps % every != 0)
            {
                rows.Add(latest.SectionDigests());
            }
            int[] steps = rows.Select((row, i) => (int)Math.Min((i + 1L) * every, Steps)).ToArray();
            return JsonValue.NewObject()
                .Set("every", every)
                .Set("steps", JsonValue.NewArray(steps, step => step))
                .Set("digests", JsonValue.NewArray(steps, step => Digest.Hex(Digests[step])))
                .Set("trail", Digest.Trail(Digests.Skip(1)))
                .Set("sections", Live.SectionTrails(rows));
        }

        /// <summary>The state after a step, where 0 is the start.</summary>
        public StepSnapshot Snapshot(int step)
        {
            CheckStep(step);
            State live = LiveState(step);
            if (live != null)
            {
                return new StepSnapshot(live.Snapshot(), true);
            }
            using (Simulation<TWorld> replay = Replayed(step))
            {
                replay.Observe();
                return new StepSnapshot(replay.Snapshot(), false);
            }
        }

        /// <summary>Replays the recording, and returns where it first differs from the live game, or null.</summary>
        public SelfCheckFinding SelfCheck() => SelfCheckFinding.Find(this);

        /// <summary>Disposes of the world. Demo and Snapshot still work.</summary>
        public void Dispose() => Live.Dispose();

        /// <summary>The live state after a step, or null if that is no longer known.</summary>
        internal State LiveState(int step) => step == Steps ? latest : history.StateAt(step, latest.Names);

        /// <summary>A new world, played through a step. The caller disposes of it.</summary>
        internal Simulation<TWorld> Replayed(int step)
        {
            CheckStep(step);
            var simulation = new Simulation<TWorld>(Live.Game, level, Tape.Seed);
            var inputs = new TapeReader(Tape);
            while (simulation.Steps < step)
            {
                simulation.Step(inputs.Next());
            }
            return simulation;
        }

        private void CheckStep(int step)
        {
            if (step < 0 || step > Steps)
            {
                throw new ArgumentOutOfRangeException(nameof(step), $"the recording has steps 0 to {Steps}");
            }
        }
    }
}
