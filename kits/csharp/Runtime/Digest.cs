// The digest: the first 64 bits of MurmurHash3 x86_128, over whole words.
using System;
using System.Collections.Generic;
using System.Globalization;

namespace Runproof
{
    internal static class Digest
    {
        private const uint C0 = 0x239b961b, C1 = 0xab0e9789, C2 = 0x38b34ae5, C3 = 0xa1e38b93;

        private static uint Rotate(uint word, int bits) => (word << bits) | (word >> (32 - bits));

        private static uint Avalanche(uint h)
        {
            h = unchecked((h ^ (h >> 16)) * 0x85ebca6b);
            h = unchecked((h ^ (h >> 13)) * 0xc2b2ae35);
            return h ^ (h >> 16);
        }

        /// <summary>The digest of the words from first up to end.</summary>
        public static ulong Of(int[] words, int first, int end)
        {
            unchecked
            {
                uint h0 = 0, h1 = 0, h2 = 0, h3 = 0;
                int at = first;
                for (; at + 4 <= end; at += 4)
                {
                    h0 ^= Rotate((uint)words[at] * C0, 15) * C1;
                    h0 = (Rotate(h0, 19) + h1) * 5 + 0x561ccd1b;
                    h1 ^= Rotate((uint)words[at + 1] * C1, 16) * C2;
                    h1 = (Rotate(h1, 17) + h2) * 5 + 0x0bcaa747;
                    h2 ^= Rotate((uint)words[at + 2] * C2, 17) * C3;
                    h2 = (Rotate(h2, 15) + h3) * 5 + 0x96cd1c35;
                    h3 ^= Rotate((uint)words[at + 3] * C3, 18) * C0;
                    h3 = (Rotate(h3, 13) + h0) * 5 + 0x32ac3b17;
                }
                h0 ^= at < end ? Rotate((uint)words[at] * C0, 15) * C1 : 0;
                h1 ^= at + 1 < end ? Rotate((uint)words[at + 1] * C1, 16) * C2 : 0;
                h2 ^= at + 2 < end ? Rotate((uint)words[at + 2] * C2, 17) * C3 : 0;

                uint size = (uint)(end - first) * 4;
                uint sum = (h0 ^ size) + (h1 ^ size) + (h2 ^ size) + (h3 ^ size);
                h0 = Avalanche(sum);
                h1 = Avalanche((h1 ^ size) + sum);
                h2 = Avalanche((h2 ^ size) + sum);
                h3 = Avalanche((h3 ^ size) + sum);
                uint high = h0 + h1 + h2 + h3;
                return ((ulong)high << 32) | (h1 + high);
            }
        }

        /// <summary>The digest of one bytes value, in hex.</summary>
        public static string OfBytes(byte[] bytes)
        {
            var words = new int[WordsForBytes(bytes.Length)];
            return Hex(Of(words, 0, PutBytes(words, 0, bytes, bytes.Length)));
        }

        public static string Hex(ulong digest) => digest.ToString("x16", CultureInfo.InvariantCulture);

        /// <summary>The words that a bytes value takes, with its length.</summary>
        public static int WordsForBytes(int size) => 1 + (size + 3) / 4;

        /// <summary>Writes a bytes value at a word, and returns where it ends.</summary>
        public static int PutBytes(int[] words, int at, byte[] bytes, int size)
        {
            int end = at + WordsForBytes(size);
            words[end - 1] = 0;
            words[at] = size;
            Buffer.BlockCopy(bytes, 0, words, 4 * (at + 1), size);
            return end;
        }

        /// <summary>The low 16 bits of each digest, little-endian, in base64.</summary>
        public static string Trail(IEnumerable<ulong> digests)
        {
            var bytes = new List<byte>();
            foreach (ulong digest in digests)
            {
                bytes.Add((byte)(digest & 0xff));
                bytes.Add((byte)((digest >> 8) & 0xff));
            }
            return Convert.ToBase64String(bytes.ToArray());
        }

        /// <summary>Lengthens an array that does not hold size, to at most most.</summary>
        public static void MakeRoom<T>(ref T[] items, int size, int most = int.MaxValue)
        {
            if (size > items.Length)
            {
                Array.Resize(ref items, (int)Math.Min(Math.Max(size, 2L * items.Length), most));
            }
        }
    }
}
