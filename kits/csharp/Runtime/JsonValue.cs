// JSON values, with numbers that keep every bit in any culture.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;

namespace Runproof
{
    /// <summary>What a JsonValue is.</summary>
    public enum JsonKind
    {
        /// <summary>What a missing member or item gives.</summary>
        Absent,
        /// <summary>null.</summary>
        Null,
        /// <summary>true or false.</summary>
        Bool,
        /// <summary>A number.</summary>
        Number,
        /// <summary>A string.</summary>
        Text,
        /// <summary>Items in order.</summary>
        Array,
        /// <summary>Members by key.</summary>
        Object,
    }

    /// <summary>A JSON value. Copies of an array or an object share their content.</summary>
    public struct JsonValue
    {
        internal const double LargestSafeInteger = 9007199254740991;
        private const int LongestQuote = 60;

        private readonly double number;
        private readonly object content;

        private sealed class Members
        {
            public readonly List<string> Keys = new List<string>();
            public readonly Dictionary<string, JsonValue> Values = new Dictionary<string, JsonValue>();
        }

        private JsonValue(JsonKind kind, double number, object content)
        {
            Kind = kind;
            this.number = number;
            this.content = content;
        }

        /// <summary>JSON's null.</summary>
        public static JsonValue Null => new JsonValue(JsonKind.Null, 0, null);

        /// <summary>What this is.</summary>
        public JsonKind Kind { get; }

        /// <summary>False if this is absent or null.</summary>
        public bool IsSet => Kind > JsonKind.Null;

        /// <summary>Whether this is JSON's true.</summary>
        public bool IsTrue => Kind == JsonKind.Bool && number != 0;

        /// <summary>The number. Throws if this is none.</summary>
        public double Number =>
            Kind == JsonKind.Number ? number : throw new FormatException($"{Quote()} is not a number");

        /// <summary>The text, or null if this is none.</summary>
        public string Text => Kind == JsonKind.Text ? (string)content : null;

        /// <summary>An array's items; empty for anything else.</summary>
        public IReadOnlyList<JsonValue> Items => content as IReadOnlyList<JsonValue> ?? Array.Empty<JsonValue>();

        /// <summary>An object's keys, in order; empty for anything else.</summary>
        public IReadOnlyList<string> Keys => (IReadOnlyList<string>)(content as Members)?.Keys ?? Array.Empty<string>();

        /// <summary>A whole number's digits, also where a double cannot hold it; or else null.</summary>
        internal string Digits =>
            IsWhole(-LargestSafeInteger, LargestSafeInteger) ? Spell((long)number) : content as string;

        /// <summary>An object's member, or Absent.</summary>
        public JsonValue this[string key] =>
            content is Members members && members.Values.TryGetValue(key, out JsonValue value)
                ? value
                : default(JsonValue);

        /// <summary>An array's item, or Absent.</summary>
        public JsonValue this[int index] => index >= 0 && index < Items.Count ? Items[index] : default(JsonValue);

        /// <summary>Makes true or false.</summary>
        public static implicit operator JsonValue(bool value) => new JsonValue(JsonKind.Bool, value ? 1 : 0, null);

        /// <summary>Makes a number, or a text of what JSON has no number for, such as "Infinity".</summary>
        public static implicit operator JsonValue(double value)
        {
            if (double.IsNaN(value) || double.IsInfinity(value))
            {
                return value.ToString(CultureInfo.InvariantCulture);
            }
            return new JsonValue(JsonKind.Number, value, null);
        }

        /// <summary>Makes a text, or Absent of null.</summary>
        public static implicit operator JsonValue(string value) =>
            value == null ? default(JsonValue) : new JsonValue(JsonKind.Text, 0, value);

        internal static JsonValue LongNumber(double nearest, string digits) =>
            new JsonValue(JsonKind.Number, nearest, digits);

        /// <summary>Reads JSON. Throws a FormatException that has the line and column.</summary>
        public static JsonValue Parse(string text) => new JsonReader(text).ReadAll();

        /// <summary>Reads JSON in UTF-8, such as a level.</summary>
        public static JsonValue Parse(byte[] utf8) => Parse(Encoding.UTF8.GetString(utf8));

        /// <summary>Makes an empty object.</summary>
        public static JsonValue NewObject() => new JsonValue(JsonKind.Object, 0, new Members());

        /// <summary>Makes an array.</summary>
        public static JsonValue NewArray(params JsonValue[] items) => NewArray(items, item => item);

        /// <summary>Makes an array with an item for each of some things.</summary>
        public static JsonValue NewArray<T>(IEnumerable<T> things, Func<T, JsonValue> itemOf)
        {
            return new JsonValue(JsonKind.Array, 0, things.Select(itemOf).ToList());
        }

        /// <summary>Sets an object's member, unless the value is Absent. Returns the object.</summary>
        public JsonValue Set(string key, JsonValue value)
        {
            var members = (Members)content;
            if (value.Kind == JsonKind.Absent)
            {
                return this;
            }
            if (!members.Values.ContainsKey(key))
            {
                members.Keys.Add(key);
            }
            members.Values[key] = value;
            return this;
        }

        /// <summary>Adds an item to an array. Returns the array.</summary>
        public JsonValue Add(JsonValue item)
        {
            ((List<JsonValue>)content).Add(item);
            return this;
        }

        internal bool IsWhole(double min, double max) =>
            Kind == JsonKind.Number && number >= min && number <= max && Math.Floor(number) == number;

        /// <summary>Short enough for a message.</summary>
        internal string Quote()
        {
            if (Kind == JsonKind.Array || Kind == JsonKind.Object)
            {
                return Kind == JsonKind.Array ? "a list" : "an object";
            }
            string text = Kind == JsonKind.Absent ? "absent" : ToString();
            return text.Length <= LongestQuote ? text : text.Substring(0, LongestQuote) + "...";
        }

        internal static string Spell(long value) => value.ToString(CultureInfo.InvariantCulture);

        /// <summary>The value as JSON, on one line.</summary>
        public override string ToString() => Write(new StringBuilder()).ToString();

        private StringBuilder Write(StringBuilder into)
        {
            switch (Kind)
            {
                case JsonKind.Bool:
                    return into.Append(IsTrue ? "true" : "false");
                case JsonKind.Number:
                    return into.Append(SpellNumber());
                case JsonKind.Text:
                    return WriteText(into, Text);
                case JsonKind.Array:
                    into.Append('[');
                    for (int i = 0; i < Items.Count; i++)
                    {
                        Items[i].Write(into.Append(i > 0 ? "," : ""));
                    }
                    return into.Append(']');
                case JsonKind.Object:
                    into.Append('{');
                    for (int i = 0; i < Keys.Count; i++)
                    {
                        WriteText(into.Append(i > 0 ? "," : ""), Keys[i]).Append(':');
                        this[Keys[i]].Write(into);
                    }
                    return into.Append('}');
                default:
                    return into.Append("null");
            }
        }

        private string SpellNumber()
        {
            if (BitConverter.DoubleToInt64Bits(number) == long.MinValue)
            {
                return "-0.0";
            }
            if (Digits != null)
            {
                return Digits;
            }
            // On older runtimes "R" does not always read back, and 17 digits do.
            string shortest = number.ToString("R", CultureInfo.InvariantCulture);
            bool readsBack = double.TryParse(
                shortest, NumberStyles.Float, CultureInfo.InvariantCulture, out double read) && read == number;
            return readsBack ? shortest : number.ToString("G17", CultureInfo.InvariantCulture);
        }

        private static StringBuilder WriteText(StringBuilder into, string text)
        {
            into.Append('"');
            foreach (char character in text)
            {
                if (character < ' ')
                {
                    into.Append("\\u").Append(((int)character).ToString("x4", CultureInfo.InvariantCulture));
                    continue;
                }
                into.Append(character == '"' || character == '\\' ? "\\" : "").Append(character);
            }
            return into.Append('"');
        }
    }
}
