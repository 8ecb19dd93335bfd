// A ticket, and a run that is kept with it until the service has answered.
using System;
using System.Text;

namespace Runproof
{
    /// <summary>Leave to play one run for a rank.</summary>
    public sealed class Ticket
    {
        /// <summary>Takes the service's answer to a ticket request, as a backend may pass it on.</summary>
        public Ticket(JsonValue json)
        {
            Json = json;
            Token = json["ticket"].Text ?? throw new FormatException("the answer has no ticket");
            Seed = (uint)json["seed"].Number;
            Path = PathOf(json["board"].Text, json["series"].Text);
        }

        /// <summary>The seed to begin from, at once.</summary>
        public uint Seed { get; }

        /// <summary>All that the service said.</summary>
        public JsonValue Json { get; }

        internal string Token { get; }

        internal string Path { get; }

        internal static string PathOf(string board, string series)
        {
            string name = series ?? board ?? throw new FormatException("expected a board or a series");
            return (series == null ? "/v1/boards/" : "/v1/series/") + Uri.EscapeDataString(name);
        }
    }

    /// <summary>A run that has no final answer yet.</summary>
    public sealed class KeptRun
    {
        internal const string KeyPrefix = "run-";

        internal KeptRun(Ticket ticket, byte[] demo)
        {
            Ticket = ticket;
            Demo = demo;
            Key = KeyPrefix + Digest.OfBytes(Encoding.UTF8.GetBytes(ticket.Path + ticket.Token + Digest.OfBytes(demo)));
        }

        /// <summary>Its ticket.</summary>
        public Ticket Ticket { get; }

        /// <summary>Its demo's file.</summary>
        public byte[] Demo { get; }

        internal string Key { get; }

        internal string ToRecord() =>
            JsonValue.NewObject().Set("ticket", Ticket.Json).Set("demo", Convert.ToBase64String(Demo)).ToString();

        /// <summary>Null for a damaged record, which is left where it is and keeps no other run back.</summary>
        internal static KeptRun FromRecord(string record)
        {
            try
            {
                JsonValue json = JsonValue.Parse(record ?? "");
                return new KeptRun(new Ticket(json["ticket"]), Convert.FromBase64String(json["demo"].Text ?? "?"));
            }
            catch (FormatException)
            {
                return null;
            }
        }
    }
}
