// A level's bytes and hash, which do not depend on how a text file's lines end.
using System;
using System.Collections.Generic;

namespace Runproof
{
    /// <summary>What the kit makes of a level's file.</summary>
    public static class LevelFile
    {
        /// <summary>The levelHash of demos and boards.</summary>
        public static string Hash(byte[] level) => Digest.OfBytes(Normal(level));

        /// <summary>A copy of a level as it is hashed and played.</summary>
        internal static byte[] Normal(byte[] level)
        {
            if (!Array.TrueForAll(level, each => each >= ' ' || each == '\t' || each == '\n' || each == '\r'))
            {
                return (byte[])level.Clone();
            }
            bool hasMark = level.Length >= 3 && level[0] == 0xef && level[1] == 0xbb && level[2] == 0xbf;
            var text = new List<byte>(level.Length);
            for (int at = hasMark ? 3 : 0; at < level.Length; at++)
            {
                bool followsReturn = at > 0 && level[at - 1] == '\r';
                if (level[at] != '\n' || !followsReturn)
                {
                    text.Add(level[at] == '\r' ? (byte)'\n' : level[at]);
                }
            }
            return text.ToArray();
        }
    }
}
