// What a game names its values to, at every step. While it names the same things as at the step
// before, a value costs a few comparisons and a store, and nothing is allocated.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Text;

namespace Runproof
{
    /// <summary>
    /// Each method returns the value that the game should now hold, which is the one it gave unless
    /// Writing is set. min and max bind only what is written. Inside a list or an array, pass "" as a name.
    /// </summary>
    public sealed class StateIO
    {
        private const int MostDepth = 32;
        private const MethodImplOptions Inline = MethodImplOptions.AggressiveInlining;

        internal readonly State State = new State(new List<string>());
        internal readonly List<string> SectionNames = new List<string>();
        private readonly Dictionary<string, int> numbers = new Dictionary<string, int>();
        private readonly StateWriter writer;
        // The name in each place of the state's tags.
        private string[] tagNames = new string[16];
        private byte[] utf8 = new byte[0];
        private bool hasFixedSections;
        private int depth;

        internal StateIO(StateWriter writer = null) { this.writer = writer; }

        /// <summary>True for a poke or a restore. A digest never writes.</summary>
        public bool Writing => writer != null;

        /// <summary>Reads a world into State, and returns its digest.</summary>
        internal ulong Read<TWorld>(Game<TWorld> game, TWorld world) where TWorld : class
        {
            State.Words.Count = State.Tags.Count = State.SectionCount = depth = 0;
            game.State(world, this);
            if (depth != 0)
            {
                throw KitException.BadInput("State left a group, an array or a list without its End()");
            }
            if (State.Tags.Count == 0)
            {
                throw KitException.BadInput("State names no value");
            }
            if (State.SectionCount < SectionNames.Count)
            {
                throw SectionsChanged(SectionNames[State.SectionCount]);
            }
            hasFixedSections = true;
            return Digest.Of(State.Words.Items, 0, State.Words.Count);
        }

        /// <summary>
        /// Starts a part of the state that a verdict can name. There are up to 32, the same at every step.
        /// </summary>
        public void Section(string name)
        {
            if (Writing)
            {
                writer.Section(name);
                return;
            }
            if (depth != 0)
            {
                throw KitException.BadInput($"section \"{name}\" begins before an End()");
            }
            if (State.SectionCount == State.MostSections)
            {
                throw KitException.BadInput($"a state has at most {State.MostSections} sections");
            }
            if (!hasFixedSections)
            {
                SectionNames.Add(name);
            }
            if (State.SectionCount == SectionNames.Count || SectionNames[State.SectionCount] != name)
            {
                throw SectionsChanged(name);
            }
            State.SectionStarts[State.SectionCount++] = State.Words.Count;
            Tag(Kind.Section, name);
        }

        /// <summary>A signed integer of up to 32 bits, or an enum cast to one.</summary>
        [MethodImpl(Inline)]
        public int I32(string name, int value, int min = int.MinValue, int max = int.MaxValue)
        {
            if (!KeepsTag(Kind.I32, name))
            {
                if (Writing)
                {
                    return (int)writer.Whole(name, value, min, max);
                }
                NewTag(Kind.I32, name);
            }
            Put(value);
            return value;
        }

        /// <summary>An unsigned integer of up to 32 bits.</summary>
        [MethodImpl(Inline)]
        public uint U32(string name, uint value, uint min = 0, uint max = uint.MaxValue)
        {
            if (!KeepsTag(Kind.U32, name))
            {
                if (Writing)
                {
                    return (uint)writer.Whole(name, value, min, max);
                }
                NewTag(Kind.U32, name);
            }
            Put(unchecked((int)value));
            return value;
        }

        /// <summary>A flag.</summary>
        [MethodImpl(Inline)]
        public bool Bool(string name, bool value)
        {
            if (!KeepsTag(Kind.Bool, name))
            {
                if (Writing)
                {
                    return writer.Bool(name, value);
                }
                NewTag(Kind.Bool, name);
            }
            Put(value ? 1 : 0);
            return value;
        }

        /// <summary>A float, which may not be NaN.</summary>
        [MethodImpl(Inline)]
        public float F32(
            string name, float value, float min = float.NegativeInfinity, float max = float.PositiveInfinity)
        {
            if (float.IsNaN(value) || !KeepsTag(Kind.F32, name))
            {
                if (Writing)
                {
                    return (float)writer.Float(name, value, min, max, true);
                }
                if (float.IsNaN(value))
                {
                    throw Refusal(name, "NaN");
                }
                NewTag(Kind.F32, name);
            }
            Put(new FloatBits { Value = value }.Bits);
            return value;
        }

        /// <summary>A double, which may not be NaN.</summary>
        [MethodImpl(Inline)]
        public double F64(
            string name, double value, double min = double.NegativeInfinity, double max = double.PositiveInfinity)
        {
            if (double.IsNaN(value) || !KeepsTag(Kind.F64, name))
            {
                if (Writing)
                {
                    return writer.Float(name, value, min, max, false);
                }
                if (double.IsNaN(value))
                {
                    throw Refusal(name, "NaN");
                }
                NewTag(Kind.F64, name);
            }
            PutWide(BitConverter.DoubleToInt64Bits(value));
            return value;
        }

        /// <summary>A signed 64-bit integer.</summary>
        public long I64(string name, long value)
        {
            if (!KeepsTag(Kind.I64, name))
            {
                if (Writing)
                {
                    return (long)writer.Wide(name, value, long.MinValue, long.MaxValue);
                }
                NewTag(Kind.I64, name);
            }
            PutWide(value);
            return value;
        }

        /// <summary>An unsigned 64-bit integer.</summary>
        public ulong U64(string name, ulong value)
        {
            if (!KeepsTag(Kind.U64, name))
            {
                if (Writing)
                {
                    return (ulong)writer.Wide(name, value, ulong.MinValue, ulong.MaxValue);
                }
                NewTag(Kind.U64, name);
            }
            PutWide(unchecked((long)value));
            return value;
        }

        /// <summary>Opaque bytes. What is written may have another length.</summary>
        public byte[] Bytes(string name, byte[] value)
        {
            if (Writing)
            {
                return writer.Bytes(name, value);
            }
            PutBytes(Kind.Bytes, name, value, value?.Length ?? throw Refusal(name, "null"));
            return value;
        }

        /// <summary>A string, which may not be null.</summary>
        public string Text(string name, string value)
        {
            if (Writing)
            {
                return writer.Text(name, value);
            }
            int length = value?.Length ?? throw Refusal(name, "null");
            Digest.MakeRoom(ref utf8, Encoding.UTF8.GetMaxByteCount(length));
            PutBytes(Kind.Text, name, utf8, Encoding.UTF8.GetBytes(value, 0, length, utf8, 0));
            return value;
        }

        /// <summary>Opens an object, until End.</summary>
        public void Group(string name) => Open(Kind.Group, name);

        /// <summary>Opens a sequence whose length never changes, until End.</summary>
        public void Array(string name) => Open(Kind.Array, name);

        /// <summary>Opens a sequence that grows, until End. Returns how many items to name.</summary>
        public int List(string name, int count, int max = int.MaxValue)
        {
            if (Writing)
            {
                return writer.List(name, count, max);
            }
            Open(Kind.List, name);
            State.Words.Items[State.Words.Count++] = count;
            return count;
        }

        /// <summary>Closes a group, an array or a list.</summary>
        public void End()
        {
            if (Writing)
            {
                writer.End();
                return;
            }
            if (--depth < 0)
            {
                throw KitException.BadInput("State calls End() with nothing open");
            }
            Tag(Kind.End, "");
        }

        /// <summary>A list of objects. A restore that lengthens it needs create.</summary>
        public void Each<T>(string name, IList<T> items, Action<T, StateIO> describe, Func<T> create = null,
            int max = int.MaxValue) where T : class
        {
            int count = List(name, items.Count, create == null ? items.Count : max);
            while (items.Count > count)
            {
                items.RemoveAt(items.Count - 1);
            }
            while (items.Count < count)
            {
                items.Add(create());
            }
            if (count > 0)
            {
                Group("");
                describe(items[0], this);
                for (int i = 1; i < count; i++)
                {
                    NextItem();
                    describe(items[i], this);
                }
                End();
            }
            End();
        }

        [MethodImpl(Inline)]
        private void NextItem()
        {
            if (Writing)
            {
                End();
                Group("");
                return;
            }
            Tag(Kind.Next, "");
        }

        private void Open(Kind kind, string name)
        {
            if (Writing)
            {
                writer.Open(name, kind == Kind.Array);
                return;
            }
            Tag(kind, name);
            if (++depth > MostDepth)
            {
                throw KitException.BadInput($"State nests over {MostDepth} deep: is an End() missing?");
            }
        }

        [MethodImpl(Inline)]
        private void Put(int word)
        {
            State state = State;
            state.Words.Items[state.Words.Count++] = word;
        }

        [MethodImpl(Inline)]
        private void PutWide(long bits)
        {
            State state = State;
            int[] words = state.Words.Items;
            int at = state.Words.Count;
            words[at] = unchecked((int)bits);
            words[at + 1] = (int)(bits >> 32);
            state.Words.Count = at + 2;
        }

        private void PutBytes(Kind kind, string name, byte[] bytes, int size)
        {
            Tag(kind, name);
            Reserve(Digest.WordsForBytes(size));
            State.Words.Count = Digest.PutBytes(State.Words.Items, State.Words.Count, bytes, size);
        }

        /// <summary>Makes room for some words, and two for each tag, so that no number needs to ask.</summary>
        private void Reserve(int words) =>
            Digest.MakeRoom(ref State.Words.Items, State.Words.Count + words + 2 * tagNames.Length);

        /// <summary>Passes over the next tag if it is that of the step before. A writer has no tags.</summary>
        [MethodImpl(Inline)]
        private bool KeepsTag(Kind kind, string name)
        {
            State state = State;
            int at = state.Tags.Count;
            if ((object)tagNames[at] != (object)name || (state.Tags.Items[at] & State.KindMask) != (int)kind)
            {
                return false;
            }
            state.Tags.Count = at + 1;
            return true;
        }

        [MethodImpl(Inline)]
        private void Tag(Kind kind, string name)
        {
            if (!KeepsTag(kind, name))
            {
                NewTag(kind, name);
            }
        }

        private void NewTag(Kind kind, string name)
        {
            if (State.Tags.Count == 0 && kind != Kind.Section)
            {
                Section(State.DefaultSection);
            }
            // One place always stays unused, so that KeepsTag never reads past the end.
            if (State.Tags.Count + 1 == tagNames.Length)
            {
                Digest.MakeRoom(ref tagNames, tagNames.Length + 1);
                Digest.MakeRoom(ref State.Tags.Items, tagNames.Length);
                Reserve(0);
            }
            if (!numbers.TryGetValue(name, out int number))
            {
                number = numbers[name] = State.Names.Count;
                State.Names.Add(name);
            }
            tagNames[State.Tags.Count] = name;
            State.Tags.Items[State.Tags.Count++] = (number << State.KindBits) | (int)kind;
        }

        private KitException Refusal(string name, string what)
        {
            string path = State.Tags.Count == 0
                ? State.PathTo(State.DefaultSection, name)
                : new StateDecoder(State).PathOfNext(name);
            return KitException.BadInput($"{path} is {what}");
        }

        private static KitException SectionsChanged(string name)
        {
            return KitException.BadInput(
                $"section \"{name}\" came, went or moved: a state has the same sections at every step");
        }
    }
}
