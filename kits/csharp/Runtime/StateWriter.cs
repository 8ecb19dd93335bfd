// Writes into a world: a whole snapshot for a restore, or one value for a poke.
using System;
using System.Collections.Generic;
using System.Globalization;

namespace Runproof
{
    internal sealed class StateWriter
    {
        /// <summary>An open section, group, array or list.</summary>
        private sealed class Frame
        {
            public string Path;
            public JsonValue Node;
            public bool IsSequence;
            public int Count;
        }

        private readonly Stack<Frame> frames = new Stack<Frame>();
        private readonly JsonValue poke;
        // Of the thing that was named last.
        private string path = "";
        private bool hasPoked;
        private bool isChange;

        private StateWriter(JsonValue snapshot, JsonValue poke)
        {
            this.poke = poke;
            frames.Push(new Frame { Path = "", Node = snapshot });
        }

        public static void Restore<TWorld>(Game<TWorld> game, TWorld world, JsonValue snapshot) where TWorld : class
        {
            game.State(world, new StateIO(new StateWriter(snapshot, default(JsonValue))));
        }

        /// <summary>Returns whether the value is a new one.</summary>
        public static bool Poke<TWorld>(Game<TWorld> game, TWorld world, JsonValue poke) where TWorld : class
        {
            var writer = new StateWriter(default(JsonValue), poke);
            game.State(world, new StateIO(writer));
            if (!writer.hasPoked)
            {
                throw KitException.BadInput(
                    $"{poke["path"].Quote()} names no value; `runproof state` shows those there are");
            }
            return writer.isChange;
        }

        private KitException Error(string problem) =>
            new KitException(poke.IsSet ? "bad_input" : "bad_start", $"{path}: {problem}");

        private KitException IsNot(JsonValue given, string expected) => Error($"{given.Quote()} is not {expected}");

        /// <summary>Moves on to the next thing, and returns its part of the snapshot.</summary>
        private JsonValue Enter(string name)
        {
            Frame frame = frames.Peek();
            path = frame.IsSequence ? $"{frame.Path}[{frame.Count}]" : State.PathTo(frame.Path, name);
            JsonValue node = frame.IsSequence ? frame.Node[frame.Count++] : frame.Node[name];
            return poke.IsSet || node.IsSet ? node : throw Error("it is missing");
        }

        /// <summary>As Enter, for what lies in a section.</summary>
        private JsonValue Next(string name)
        {
            if (frames.Count == 1)
            {
                Section(State.DefaultSection);
            }
            return Enter(name);
        }

        /// <summary>Finds what to write to the next value. Returns false if that is to stay.</summary>
        private bool Find(string name, out JsonValue given)
        {
            given = Next(name);
            if (!poke.IsSet)
            {
                return true;
            }
            given = poke["value"];
            return poke["path"].Text == path;
        }

        private T Written<T>(T value, T current)
        {
            hasPoked = true;
            isChange = !EqualityComparer<T>.Default.Equals(value, current);
            return value;
        }

        public long Whole(string name, long current, long min, long max)
        {
            if (!Find(name, out JsonValue given))
            {
                return current;
            }
            if (!given.IsWhole(min, max))
            {
                throw IsNot(given, $"a whole number from {JsonValue.Spell(min)} to {JsonValue.Spell(max)}");
            }
            return Written((long)given.Number, current);
        }

        public double Float(string name, double current, double min, double max, bool isSingle)
        {
            if (!Find(name, out JsonValue given))
            {
                return current;
            }
            double value = given.Kind == JsonKind.Number ? given.Number : InfinityOf(given.Text);
            value = isSingle ? new FloatBits { Value = (float)value }.Value : value;
            if (!(value >= min && value <= max))
            {
                bool hasRange = !double.IsInfinity(min) || !double.IsInfinity(max);
                throw IsNot(given, hasRange ? $"a number from {(JsonValue)min} to {(JsonValue)max}" : "a number");
            }
            return Written(value, current);
        }

        private static double InfinityOf(string text)
        {
            if (text == "Infinity")
            {
                return double.PositiveInfinity;
            }
            return text == "-Infinity" ? double.NegativeInfinity : double.NaN;
        }

        /// <summary>A decimal holds both a long and a ulong.</summary>
        public decimal Wide(string name, decimal current, decimal min, decimal max)
        {
            if (!Find(name, out JsonValue given))
            {
                return current;
            }
            bool isWhole = decimal.TryParse(
                given.Digits, NumberStyles.AllowLeadingSign, CultureInfo.InvariantCulture, out decimal value);
            return isWhole && value >= min && value <= max
                ? Written(value, current)
                : throw IsNot(given, "a 64-bit integer");
        }

        public bool Bool(string name, bool current)
        {
            if (!Find(name, out JsonValue given))
            {
                return current;
            }
            if (given.Kind != JsonKind.Bool && !given.IsWhole(0, 1))
            {
                throw IsNot(given, "true or false");
            }
            return Written(given.IsTrue || given.IsWhole(1, 1), current);
        }

        public string Text(string name, string current)
        {
            return Find(name, out JsonValue given)
                ? Written(given.Text ?? throw IsNot(given, "a string"), current)
                : current;
        }

        public byte[] Bytes(string name, byte[] current)
        {
            if (!Find(name, out JsonValue given))
            {
                return current;
            }
            try
            {
                byte[] value = Convert.FromBase64String(given.Text ?? throw IsNot(given, "base64"));
                Written(Convert.ToBase64String(value), Convert.ToBase64String(current ?? value));
                return value;
            }
            catch (FormatException)
            {
                throw IsNot(given, "base64");
            }
        }

        private JsonValue Push(JsonValue node, bool isSequence)
        {
            if (!poke.IsSet && node.Kind != (isSequence ? JsonKind.Array : JsonKind.Object))
            {
                throw IsNot(node, isSequence ? "a list" : "an object");
            }
            frames.Push(new Frame { Path = path, Node = node, IsSequence = isSequence });
            return node;
        }

        public void Section(string name)
        {
            if (frames.Count > 1)
            {
                frames.Pop();
            }
            Push(Enter(name), false);
        }

        public JsonValue Open(string name, bool isSequence) => Push(Next(name), isSequence);

        public int List(string name, int current, int max)
        {
            int count = Open(name, true).Items.Count;
            if (poke.IsSet)
            {
                return current;
            }
            return count <= max ? count : throw Error($"it has {count} items, and holds at most {max}");
        }

        public void End()
        {
            Frame frame = frames.Pop();
            if (!poke.IsSet && frame.Count != frame.Node.Items.Count)
            {
                path = frame.Path;
                throw Error($"it has {frame.Node.Items.Count} items, not {frame.Count}");
            }
        }
    }
}
