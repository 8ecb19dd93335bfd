// What an author writes: a game's inputs, its values and its result.
using System;
using System.Collections.Generic;

namespace Runproof
{
    /// <summary>How a run stands. It ends at the first step after which it is not Playing.</summary>
    public enum Outcome
    {
        /// <summary>It has not ended.</summary>
        Playing,
        /// <summary>It was lost.</summary>
        Dead,
        /// <summary>It was won.</summary>
        Complete,
    }

    /// <summary>Bad input, or a state that cannot be digested.</summary>
    public sealed class KitException : Exception
    {
        /// <summary>Makes one with a runner's code, such as "bad_input".</summary>
        public KitException(string code, string message) : base(message) { Code = code; }

        /// <summary>The code that a runner answers with.</summary>
        public string Code { get; }

        internal static KitException BadInput(string message) => new KitException("bad_input", message);

        internal KitException At(string place) => new KitException(Code, $"{place}: {Message}");
    }

    /// <summary>Numbers in the order that the game declared them, which can also be had by name.</summary>
    public abstract class NamedValues<T>
    {
        private readonly List<string> names;
        internal readonly T[] Values;

        internal NamedValues(List<string> names)
        {
            this.names = names;
            Values = new T[names.Count];
        }

        internal int IndexOf(string name)
        {
            int index = names.IndexOf(name);
            if (index < 0)
            {
                throw new ArgumentException($"\"{name}\" is not declared; there are {string.Join(", ", names)}");
            }
            return index;
        }
    }

    /// <summary>One step's inputs. The kit uses it again, so copy what the game must keep.</summary>
    public sealed class StepInput : NamedValues<int>
    {
        internal StepInput(List<string> names) : base(names) { }

        /// <summary>An input, by the order of declaration.</summary>
        public int this[int index] => Values[index];

        /// <summary>An input, by name.</summary>
        public int this[string name] => Values[IndexOf(name)];
    }

    /// <summary>The numbers of a result, which a board can rank by.</summary>
    public sealed class Channels : NamedValues<double>
    {
        internal Channels(List<string> names) : base(names) { }

        /// <summary>A channel, by name.</summary>
        public double this[string name]
        {
            get { return Values[IndexOf(name)]; }
            set { Values[IndexOf(name)] = value; }
        }
    }

    /// <summary>What a game declares in its constructor.</summary>
    public abstract class GameDeclaration
    {
        private const int MostInputs = 256;

        internal readonly List<string> InputNames = new List<string>();
        internal readonly List<int> Mins = new List<int>();
        internal readonly List<int> Maxes = new List<int>();
        internal readonly List<string> ChannelNames = new List<string>();

        internal GameDeclaration(string name, string version)
        {
            if (string.IsNullOrEmpty(name) || string.IsNullOrEmpty(version))
            {
                throw new ArgumentException("a game needs a name and a version");
            }
            Name = name;
            Version = version;
        }

        /// <summary>The name in game.json.</summary>
        public string Name { get; }

        /// <summary>Change it whenever the same inputs could give another state.</summary>
        public string Version { get; }

        /// <summary>True if writing every value of State over a new game restores a world completely.</summary>
        public bool Restores { get; protected set; }

        /// <summary>
        /// Reads one of the game's own replay files, from its name and bytes, or throws to refuse it. It
        /// gives "tape", and any of "level", "levelHash", "gameVersion", "claim" and "checkpoints".
        /// </summary>
        public Func<string, byte[], JsonValue> Import { get; protected set; }

        /// <summary>Declares a whole-number input. It starts at 0, so its range includes 0.</summary>
        protected void AddInput(string name, int min, int max)
        {
            if (min > 0 || max < 0)
            {
                throw new ArgumentException($"the range of the input {name} must include 0, where it starts");
            }
            if (InputNames.Count == MostInputs)
            {
                throw new ArgumentException($"a game has at most {MostInputs} inputs");
            }
            AddName(InputNames, name);
            Mins.Add(min);
            Maxes.Add(max);
        }

        /// <summary>Declares a number of the result.</summary>
        protected void AddChannel(string name)
        {
            if (name == "state" || name == "endStep")
            {
                throw new ArgumentException($"every result has \"{name}\", so no channel can be called that");
            }
            AddName(ChannelNames, name);
        }

        private static void AddName(List<string> names, string name)
        {
            if (string.IsNullOrEmpty(name) || names.Contains(name))
            {
                throw new ArgumentException($"the name \"{name}\" is empty or declared twice");
            }
            names.Add(name);
        }
    }

    /// <summary>A game, whose worlds are of type TWorld. The kit disposes of those that are IDisposable.</summary>
    public abstract class Game<TWorld> : GameDeclaration where TWorld : class
    {
        /// <summary>A constructor goes on to call AddInput and AddChannel.</summary>
        protected Game(string name, string version) : base(name, version) { }

        /// <summary>Makes a new game. A text level arrives with LF line ends and no byte-order mark.</summary>
        public abstract TWorld Begin(byte[] level, uint seed);

        /// <summary>Plays one step.</summary>
        public abstract void Step(TWorld world, StepInput input);

        /// <summary>Names each value once, and stores what io returns.</summary>
        public abstract void State(TWorld world, StateIO io);

        /// <summary>Sets the channels, and says how the run stands.</summary>
        public abstract Outcome Result(TWorld world, Channels channels);
    }
}
