// How the live state changed, step by step from the start, for as long as a budget lasts.
//
// The log has two patches a step, for the tags and for the words. A patch is the new length, then
// runs of changed words (the first's index, their count, the words), then -1.
using System;
using System.Collections.Generic;

namespace Runproof
{
    internal sealed class History
    {
        private const int EndOfPatch = -1;
        private const int RunHeaderWords = 2;

        private readonly int mostWords;
        private int[] log = new int[0];
        private int size;
        // It holds the steps from 0 to one less than this.
        private int stepsHeld;

        public History(int budgetBytes) { mostWords = budgetBytes / 4; }

        /// <summary>Notes a step, unless it or an earlier one did not fit.</summary>
        public void Add(int step, State before, State after)
        {
            if (step != stepsHeld)
            {
                return;
            }
            int oldSize = size;
            if (WritePatch(before.Tags, after.Tags) && WritePatch(before.Words, after.Words))
            {
                stepsHeld++;
                return;
            }
            size = oldSize;
        }

        /// <summary>The state after a step, or null if that is not held.</summary>
        public State StateAt(int step, List<string> names)
        {
            if (step >= stepsHeld)
            {
                return null;
            }
            var state = new State(names);
            Rebuild(state, step);
            return state;
        }

        /// <summary>Forgets the steps after one.</summary>
        public void Cut(int step)
        {
            if (step + 1 < stepsHeld)
            {
                size = Rebuild(new State(null), step);
                stepsHeld = step + 1;
            }
        }

        private bool Reserve(int words)
        {
            if (size + words > mostWords)
            {
                return false;
            }
            Digest.MakeRoom(ref log, size + words, mostWords);
            return true;
        }

        private bool Write(int word)
        {
            if (!Reserve(1))
            {
                return false;
            }
            log[size++] = word;
            return true;
        }

        private static bool Differs(WordList before, WordList after, int at) =>
            at >= before.Count || before.Items[at] != after.Items[at];

        private bool WritePatch(WordList before, WordList after)
        {
            if (!Write(after.Count))
            {
                return false;
            }
            for (int first = 0; first < after.Count; first++)
            {
                if (!Differs(before, after, first))
                {
                    continue;
                }
                // A gap no longer than a header is cheaper inside the run.
                int last = first;
                for (int at = first + 1; at < after.Count && at <= last + RunHeaderWords + 1; at++)
                {
                    last = Differs(before, after, at) ? at : last;
                }
                if (!WriteRun(after.Items, first, last + 1 - first))
                {
                    return false;
                }
                first = last;
            }
            return Write(EndOfPatch);
        }

        private bool WriteRun(int[] words, int first, int count)
        {
            if (!Reserve(RunHeaderWords + count))
            {
                return false;
            }
            log[size++] = first;
            log[size++] = count;
            Array.Copy(words, first, log, size, count);
            size += count;
            return true;
        }

        /// <summary>Applies the patch that begins at a place in the log, and returns its end.</summary>
        private int ApplyPatch(int at, ref WordList words)
        {
            words.Count = log[at];
            Digest.MakeRoom(ref words.Items, words.Count);
            for (at++; log[at] != EndOfPatch; at += RunHeaderWords + log[at + 1])
            {
                Array.Copy(log, at + RunHeaderWords, words.Items, log[at], log[at + 1]);
            }
            return at + 1;
        }

        /// <summary>Brings an empty state to a step that is held, and returns where that ends in the log.</summary>
        private int Rebuild(State state, int step)
        {
            int at = 0;
            for (int done = 0; done <= step; done++)
            {
                at = ApplyPatch(ApplyPatch(at, ref state.Tags), ref state.Words);
            }
            return at;
        }
    }
}
