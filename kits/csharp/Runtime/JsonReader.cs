// The JSON reader. Unity and Mono have none that works without reflection.
using System;
using System.Globalization;
using System.Linq;
using System.Text;

namespace Runproof
{
    internal sealed class JsonReader
    {
        private const int MostDepth = 200;
        private const string Escapes = "\"\\/bfnrt";
        private const string Escaped = "\"\\/\b\f\n\r\t";

        private readonly string text;
        private int at;

        public JsonReader(string text) { this.text = text; }

        private char Next => at < text.Length ? text[at] : '\0';

        public JsonValue ReadAll()
        {
            Take('\uFEFF');
            JsonValue value = ReadValue(0);
            return at == text.Length ? value : throw Expected("the end");
        }

        private FormatException Expected(string what)
        {
            string before = text.Substring(0, at);
            int line = 1 + before.Count(character => character == '\n');
            return new FormatException($"line {line}, column {at - before.LastIndexOf('\n')}: expected {what}");
        }

        private bool Take(char character)
        {
            bool isNext = Next == character;
            at += isNext ? 1 : 0;
            return isNext;
        }

        private void SkipSpace()
        {
            while (Next == ' ' || Next == '\t' || Next == '\n' || Next == '\r')
            {
                at++;
            }
        }

        private JsonValue ReadValue(int depth)
        {
            if (depth > MostDepth)
            {
                throw Expected($"nesting of at most {MostDepth}");
            }
            SkipSpace();
            JsonValue value = ReadBareValue(depth);
            SkipSpace();
            return value;
        }

        private JsonValue ReadBareValue(int depth)
        {
            switch (Next)
            {
                case '{':
                    return ReadContent(JsonValue.NewObject(), '}', depth);
                case '[':
                    return ReadContent(JsonValue.NewArray(), ']', depth);
                case '"':
                    return ReadText();
                case 't':
                    return ReadWord("true", true);
                case 'f':
                    return ReadWord("false", false);
                case 'n':
                    return ReadWord("null", JsonValue.Null);
                default:
                    return ReadNumber();
            }
        }

        private JsonValue ReadWord(string word, JsonValue value) => word.All(Take) ? value : throw Expected(word);

        private JsonValue ReadContent(JsonValue into, char close, int depth)
        {
            at++;
            SkipSpace();
            if (Take(close))
            {
                return into;
            }
            do
            {
                if (into.Kind == JsonKind.Array)
                {
                    into.Add(ReadValue(depth + 1));
                }
                else
                {
                    into.Set(ReadKey(), ReadValue(depth + 1));
                }
            }
            while (Take(','));
            return Take(close) ? into : throw Expected($"',' or '{close}'");
        }

        private string ReadKey()
        {
            SkipSpace();
            string key = Next == '"' ? ReadText() : throw Expected("a key in quotes");
            SkipSpace();
            return Take(':') ? key : throw Expected("':'");
        }

        private string ReadText()
        {
            var read = new StringBuilder();
            at++;
            while (!Take('"'))
            {
                if (Next < ' ')
                {
                    throw Expected("a closing quote");
                }
                read.Append(Take('\\') ? ReadEscape() : text[at++]);
            }
            return read.ToString();
        }

        private char ReadEscape()
        {
            if (!Take('u'))
            {
                return Escapes.IndexOf(Next) >= 0 ? Escaped[Escapes.IndexOf(text[at++])] : throw Expected("an escape");
            }
            string digits = text.Substring(at, Math.Min(4, text.Length - at));
            if (digits.Count(Uri.IsHexDigit) != 4)
            {
                throw Expected("four hex digits");
            }
            at += 4;
            return (char)Convert.ToInt32(digits, 16);
        }

        private void SkipDigits(string what)
        {
            int first = at;
            while (Next >= '0' && Next <= '9')
            {
                at++;
            }
            if (at == first)
            {
                throw Expected(what);
            }
        }

        private JsonValue ReadNumber()
        {
            int first = at;
            bool isNegative = Take('-');
            int firstDigit = at;
            if (!Take('0'))
            {
                SkipDigits("a value");
            }
            int endOfWhole = at;
            if (Take('.'))
            {
                SkipDigits("a digit");
            }
            if (Take('e') || Take('E'))
            {
                at += Next == '+' || Next == '-' ? 1 : 0;
                SkipDigits("a digit");
            }
            // The sign is applied here, because older runtimes read -0.0 as 0.
            string unsigned = text.Substring(firstDigit, at - firstDigit);
            bool fits = double.TryParse(unsigned, NumberStyles.Float, CultureInfo.InvariantCulture, out double size);
            size = fits ? size : double.PositiveInfinity;
            double number = isNegative ? -size : size;
            bool isLong = at == endOfWhole && size > JsonValue.LargestSafeInteger;
            return isLong ? JsonValue.LongNumber(number, text.Substring(first, at - first)) : number;
        }
    }
}
