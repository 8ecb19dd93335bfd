// The self-check: replays a recording twice, to tell a step that is not deterministic from a write
// that came from outside the step.

namespace Runproof
{
    /// <summary>Where a replay first differs from the live game.</summary>
    public sealed class SelfCheckFinding
    {
        private const string NondeterminismAdvice =
            "Two replays differ too, so the game is not deterministic: " +
            "look for a clock, an unseeded generator, or a static field.";
        private const string OutsideWriteAdvice =
            "Two replays agree, so the live game was changed from outside its step: " +
            "look at rendering, sound and input handlers.";

        /// <summary>A replay's state or, if that never differed, its result; and the live game's, if known.</summary>
        private sealed class Parting
        {
            public int Step;
            public JsonValue Found, Live;
        }

        private SelfCheckFinding(bool isOutsideWrite, Parting parting, Parting other)
        {
            IsOutsideWrite = isOutsideWrite;
            Step = parting.Step;
            JsonValue reference = !parting.Live.IsSet && other?.Step == Step ? other.Found : parting.Live;
            Difference difference = reference.IsSet ? Difference.Find(reference, parting.Found) : null;
            Path = difference?.Path;
            string side = parting.Live.IsSet ? "the live game" : "one replay";
            string what = difference == null
                ? "the state differs; record with a larger HistoryBytes to learn the field"
                : $"{Path} is {difference.A.Quote()} in {side} and {difference.B.Quote()} in a replay";
            Message = $"After step {Step}, {what}. {(isOutsideWrite ? OutsideWriteAdvice : NondeterminismAdvice)}";
        }

        /// <summary>True for a write from outside the step, and false for nondeterminism.</summary>
        public bool IsOutsideWrite { get; }

        /// <summary>The first step after which they differ.</summary>
        public int Step { get; }

        /// <summary>The first field that differs, or null if the history did not reach the step.</summary>
        public string Path { get; }

        /// <summary>All that, with the two values and what to look for.</summary>
        public string Message { get; }

        /// <summary>The message.</summary>
        public override string ToString() => Message;

        internal static SelfCheckFinding Find<TWorld>(Recording<TWorld> run) where TWorld : class
        {
            Parting first = Replay(run), second = Replay(run);
            if (first == null || second == null)
            {
                return first == second ? null : new SelfCheckFinding(false, first ?? second, null);
            }
            if (first.Step == second.Step && Difference.Find(first.Found, second.Found) == null)
            {
                return new SelfCheckFinding(true, first, null);
            }
            return first.Step <= second.Step
                ? new SelfCheckFinding(false, first, second)
                : new SelfCheckFinding(false, second, first);
        }

        private static Parting Replay<TWorld>(Recording<TWorld> run) where TWorld : class
        {
            var inputs = new TapeReader(run.Tape);
            using (Simulation<TWorld> replay = run.Replayed(0))
            {
                replay.Observe();
                while (replay.Digest == run.Digests[replay.Steps])
                {
                    if (replay.Steps == run.Steps)
                    {
                        return CompareResults(run.Live.EndStep ?? run.Steps, run.Result, replay.Result());
                    }
                    replay.Step(inputs.Next());
                    replay.Observe();
                }
                JsonValue live = run.LiveState(replay.Steps)?.Snapshot() ?? default(JsonValue);
                return new Parting { Step = replay.Steps, Found = replay.Snapshot(), Live = live };
            }
        }

        private static Parting CompareResults(int step, JsonValue live, JsonValue found)
        {
            if (Difference.Find(live, found) == null)
            {
                return null;
            }
            return new Parting
            {
                Step = step,
                Live = JsonValue.NewObject()
                .Set("result", live),
                Found = JsonValue.NewObject()
                .Set("result", found)
            };
        }
    }
}
