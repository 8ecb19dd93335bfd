// A state as the kit holds it: its words, and a tag for each thing that the game named.
// The words give digests; with the tags they give the snapshot, without the game.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text;

namespace Runproof
{
    /// <summary>A tag is a kind in its low bits, and above them the number of a name.</summary>
    internal enum Kind
    {
        Unused, I32, U32, Bool, F32, F64, I64, U64, Bytes, Text, Section, Group, Array, List, End,
        /// <summary>Ends one of a list's groups and begins the next.</summary>
        Next,
    }

    [StructLayout(LayoutKind.Explicit)]
    internal struct FloatBits
    {
        [FieldOffset(0)] public float Value;
        [FieldOffset(0)] public int Bits;
    }

    /// <summary>Some words, in an array that is used again.</summary>
    internal struct WordList
    {
        public int[] Items;
        public int Count;

        public void Copy(WordList other)
        {
            Digest.MakeRoom(ref Items, other.Count);
            Array.Copy(other.Items, Items, other.Count);
            Count = other.Count;
        }
    }

    internal sealed class State
    {
        public const int KindBits = 4;
        public const int KindMask = (1 << KindBits) - 1;
        public const int MostSections = 32;
        public const string DefaultSection = "state";

        /// <summary>What the tags' numbers stand for. It only grows.</summary>
        public readonly List<string> Names;
        public readonly int[] SectionStarts = new int[MostSections];
        public int SectionCount;
        public WordList Words = new WordList { Items = new int[32] };
        public WordList Tags = new WordList { Items = new int[16] };

        public State(List<string> names) { Names = names; }

        public void Copy(State other)
        {
            Words.Copy(other.Words);
            Tags.Copy(other.Tags);
            Array.Copy(other.SectionStarts, SectionStarts, other.SectionCount);
            SectionCount = other.SectionCount;
        }

        public ulong[] SectionDigests()
        {
            var digests = new ulong[SectionCount];
            for (int i = 0; i < SectionCount; i++)
            {
                int end = i + 1 < SectionCount ? SectionStarts[i + 1] : Words.Count;
                digests[i] = Digest.Of(Words.Items, SectionStarts[i], end);
            }
            return digests;
        }

        public JsonValue Snapshot() => new StateDecoder(this).Root;

        public static string PathTo(string path, string name) => path == "" ? name : $"{path}.{name}";
    }

    /// <summary>The first path at which two snapshots differ, with the value of each there.</summary>
    internal sealed class Difference
    {
        public string Path;
        public JsonValue A, B;

        public static Difference Find(JsonValue a, JsonValue b, string path = "")
        {
            if (a.Kind != b.Kind || a.Kind < JsonKind.Array)
            {
                return a.ToString() == b.ToString() ? null : new Difference { Path = path, A = a, B = b };
            }
            var members = a.Keys.Union(b.Keys).Select(key => Find(a[key], b[key], State.PathTo(path, key)));
            var items = Enumerable.Range(
                0, Math.Max(a.Items.Count, b.Items.Count)).Select(i => Find(a[i], b[i], $"{path}[{i}]"));
            return members.Concat(items).FirstOrDefault(found => found != null);
        }
    }

    /// <summary>Makes the snapshot of a state, or of as much as has been named so far.</summary>
    internal sealed class StateDecoder
    {
        private static readonly char[] PathMarks = { '.', '[', ']' };

        private sealed class Frame
        {
            public JsonValue Node;
            public string Path;
            public int? Length;
        }

        public readonly JsonValue Root = JsonValue.NewObject();
        private readonly Stack<Frame> open = new Stack<Frame>();
        private readonly int[] words;
        private int at;

        public StateDecoder(State state)
        {
            words = state.Words.Items;
            open.Push(new Frame { Node = Root, Path = "" });
            foreach (int tag in state.Tags.Items.Take(state.Tags.Count))
            {
                Read((Kind)(tag & State.KindMask), state.Names[tag >> State.KindBits]);
            }
        }

        /// <summary>The path of what would be named next.</summary>
        public string PathOfNext(string name)
        {
            Frame frame = open.Peek();
            bool isItem = frame.Node.Kind == JsonKind.Array;
            return isItem ? $"{frame.Path}[{frame.Node.Items.Count}]" : State.PathTo(frame.Path, name);
        }

        private void Read(Kind kind, string name)
        {
            if (kind == Kind.End || kind == Kind.Next)
            {
                Close(open.Pop());
            }
            if (kind == Kind.End)
            {
                return;
            }
            if (kind < Kind.Section)
            {
                Add(name, ReadValue(kind));
                return;
            }
            if (kind == Kind.Section && open.Count > 1)
            {
                open.Pop();
            }
            var frame = new Frame
            {
                Node = kind == Kind.Array || kind == Kind.List ? JsonValue.NewArray() : JsonValue.NewObject(),
                Path = PathOfNext(name),
                Length = kind == Kind.List ? words[at++] : (int?)null,
            };
            Add(name, frame.Node);
            open.Push(frame);
        }

        private static void Close(Frame frame)
        {
            int named = frame.Node.Items.Count;
            if (frame.Length.HasValue && frame.Length != named)
            {
                throw KitException.BadInput(
                    $"{frame.Path}: the list's length is {frame.Length}, but {named} items were named");
            }
        }

        private void Add(string name, JsonValue value)
        {
            Frame frame = open.Peek();
            if (frame.Node.Kind == JsonKind.Array)
            {
                frame.Node.Add(value);
                return;
            }
            if (name == "" || name.IndexOfAny(PathMarks) >= 0)
            {
                throw KitException.BadInput(
                    $"\"{name}\" cannot be a name: a name is text without \".\", \"[\" or \"]\"");
            }
            if (frame.Node[name].IsSet)
            {
                throw KitException.BadInput($"{PathOfNext(name)}: it is named twice");
            }
            frame.Node.Set(name, value);
        }

        private long ReadWide()
        {
            at += 2;
            return ((long)words[at - 1] << 32) | unchecked((uint)words[at - 2]);
        }

        private byte[] ReadBytes()
        {
            var bytes = new byte[words[at]];
            Buffer.BlockCopy(words, 4 * (at + 1), bytes, 0, bytes.Length);
            at += Digest.WordsForBytes(bytes.Length);
            return bytes;
        }

        private JsonValue ReadValue(Kind kind)
        {
            switch (kind)
            {
                case Kind.I32:
                    return words[at++];
                case Kind.U32:
                    return unchecked((uint)words[at++]);
                case Kind.Bool:
                    return words[at++] != 0;
                case Kind.F32:
                    return new FloatBits { Bits = words[at++] }.Value;
                case Kind.F64:
                    return BitConverter.Int64BitsToDouble(ReadWide());
                case Kind.I64:
                    return JsonValue.Spell(ReadWide());
                case Kind.U64:
                    return unchecked((ulong)ReadWide()).ToString(CultureInfo.InvariantCulture);
                case Kind.Text:
                    return Encoding.UTF8.GetString(ReadBytes());
                default:
                    return Convert.ToBase64String(ReadBytes());
            }
        }
    }
}
