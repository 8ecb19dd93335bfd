// One world being played, with its digest and result. Recorder, runner and self-check share it.
using System;
using System.Collections.Generic;
using System.Linq;

namespace Runproof
{
    internal sealed class Simulation<TWorld> : IDisposable where TWorld : class
    {
        private static readonly string[] OutcomeNames = { "playing", "dead", "complete" };

        public readonly Game<TWorld> Game;
        public readonly StateIO IO = new StateIO();
        public readonly Channels Channels;
        public TWorld World;
        public Outcome Outcome;
        public int Steps;
        public int? EndStep;
        public ulong Digest;
        private readonly StepInput input;
        private bool isDisposed;

        /// <summary>Begins a new game. Observe must follow, as after each step.</summary>
        public Simulation(Game<TWorld> game, byte[] normalLevel, uint seed)
        {
            Game = game;
            Channels = new Channels(game.ChannelNames);
            input = new StepInput(game.InputNames);
            // Each world gets a copy, since a game may use its level as a map that it changes.
            World = game.Begin((byte[])normalLevel.Clone(), seed);
        }

        public void Step(int[] values)
        {
            Steps++;
            values.CopyTo(input.Values, 0);
            Game.Step(World, input);
        }

        /// <summary>Digests the world and, until the run has ended, takes its result.</summary>
        public void Observe()
        {
            try
            {
                Digest = IO.Read(Game, World);
                if (Steps == 0)
                {
                    // Making a snapshot finds mistakes in the names, which a digest does not look at.
                    Snapshot();
                }
                if (EndStep == null)
                {
                    TakeResult();
                }
            }
            catch (KitException error)
            {
                throw error.At($"step {Steps}");
            }
        }

        public void TakeResult()
        {
            Array.Clear(Channels.Values, 0, Channels.Values.Length);
            Outcome outcome = Game.Result(World, Channels);
            for (int i = 0; i < Channels.Values.Length; i++)
            {
                JsonValue value = Channels.Values[i];
                if (value.Kind != JsonKind.Number)
                {
                    throw KitException.BadInput($"result.{Game.ChannelNames[i]} is {value.Text}, not a finite number");
                }
            }
            Outcome = outcome;
            EndStep = Steps > 0 && outcome != Outcome.Playing ? Steps : (int?)null;
        }

        public JsonValue Snapshot() => IO.State.Snapshot();

        /// <summary>The result. While playing, its endStep is as given: null for a runner, absent in a claim.</summary>
        public JsonValue Result(JsonValue noEndStep = default(JsonValue))
        {
            JsonValue result = JsonValue.NewObject().Set("state", OutcomeNames[(int)Outcome]);
            result.Set("endStep", EndStep.HasValue ? EndStep.Value : noEndStep);
            for (int i = 0; i < Channels.Values.Length; i++)
            {
                // A result has no use for the sign of a zero.
                result.Set(Game.ChannelNames[i], Channels.Values[i] == 0 ? 0 : Channels.Values[i]);
            }
            return result;
        }

        /// <summary>The "sections" of a demo or an answer, from one row of digests a checkpoint.</summary>
        public JsonValue SectionTrails(List<ulong[]> rows)
        {
            JsonValue sections = JsonValue.NewObject();
            for (int i = 0; i < IO.SectionNames.Count; i++)
            {
                sections.Set(IO.SectionNames[i], Runproof.Digest.Trail(rows.Select(row => row[i])));
            }
            return sections;
        }

        public void Dispose()
        {
            if (!isDisposed)
            {
                isDisposed = true;
                (World as IDisposable)?.Dispose();
            }
        }
    }
}
