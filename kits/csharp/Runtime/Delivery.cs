// Sending one run until it has its final answer, and then its snapshot if it diverged.
using System;
using System.Globalization;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Runproof
{
    internal sealed class Delivery
    {
        private const int SnapshotTries = 5;
        private const double FirstWaitSeconds = 1;
        private const double LongestWaitSeconds = 10;
        // A first try allows for uploading at the higher speed, and each unanswered one for less.
        private const double FastestBytesASecond = 100000;
        private const double SlowestBytesASecond = 1000;

        private readonly BoardClient client;
        private readonly KeptRun run;
        private readonly CancellationToken cancel;
        private readonly Random jitter = new Random(Guid.NewGuid().GetHashCode());
        private double bytesASecond = FastestBytesASecond;
        private int tries;

        public Delivery(BoardClient client, KeptRun run, CancellationToken cancel)
        {
            this.client = client;
            this.run = run;
            this.cancel = cancel;
        }

        private static string PathOfRun(JsonValue answer) =>
            "/v1/runs/" + Uri.EscapeDataString(answer["id"].Text ?? "");

        private static bool IsPending(Reply reply) => reply.Json["verdict"].Text == "pending";

        private static bool IsFinal(Reply reply)
        {
            string verdict = reply.Json["verdict"].Text;
            bool isDecided = verdict == "verified" || verdict == "diverged" || verdict == "rejected";
            return !reply.IsTransient && (isDecided || reply.Error != null);
        }

        public async Task<JsonValue> Submit()
        {
            while (true)
            {
                Reply reply = await Send("POST", run.Ticket.Path + "/runs", run.Demo);
                bool wasPending = IsPending(reply);
                if (wasPending)
                {
                    reply = await Poll(reply);
                }
                // A refusal to show the run is no verdict on it.
                bool isUnread = wasPending && reply.Error != null;
                if (IsFinal(reply) && !isUnread)
                {
                    JsonValue reason = reply.Json["reason"];
                    return reply.Json
                        .Set("status", reply.Response.Status)
                        .Set("code", reason["code"])
                        .Set("detail", reason["message"]);
                }
                await Wait(reply);
            }
        }

        /// <summary>Adds the fields that differ to a diverged run's answer, if the service can tell them.</summary>
        public async Task Explain(JsonValue answer, Func<int, StepSnapshot> snapshotAt)
        {
            JsonValue step = answer["divergence"]["step"];
            StepSnapshot snapshot = answer["verdict"].Text == "diverged" ? snapshotAt?.Invoke((int)step.Number) : null;
            if (snapshot == null)
            {
                return;
            }
            string path = $"{PathOfRun(answer)}/snapshot?step={step}{(snapshot.IsLive ? "" : "&source=replayed")}";
            byte[] body = Encoding.UTF8.GetBytes(snapshot.State.ToString());
            tries = 0;
            Reply reply = await Send("PUT", path, body);
            while (reply.IsTransient && tries + 1 < SnapshotTries)
            {
                await Wait(reply);
                reply = await Send("PUT", path, body);
            }
            answer.Set("divergence", reply.Json["divergence"]);
        }

        /// <summary>Reads a stored run until it is no longer pending.</summary>
        private async Task<Reply> Poll(Reply reply)
        {
            string path = PathOfRun(reply.Json);
            while (IsPending(reply) || reply.IsTransient)
            {
                await Wait(reply);
                reply = await Send("GET", path, null);
            }
            return reply;
        }

        private async Task<Reply> Send(string method, string path, byte[] body)
        {
            TimeSpan upload = TimeSpan.FromSeconds((body?.Length ?? 0) / bytesASecond);
            DateTime began = DateTime.UtcNow;
            Reply reply = await client.Send(method, path, run.Ticket.Token, body, cancel, upload);
            if (reply.Response.Status == 0 && DateTime.UtcNow - began > BoardClient.Silence)
            {
                bytesASecond = Math.Max(bytesASecond / 2, SlowestBytesASecond);
            }
            return reply;
        }

        private Task Wait(Reply reply)
        {
            double backOff = Math.Min(FirstWaitSeconds * Math.Pow(2, tries++), LongestWaitSeconds);
            int.TryParse(reply.Response.RetryAfter, NumberStyles.None, CultureInfo.InvariantCulture, out int asked);
            double seconds = Math.Min(Math.Max(backOff * (1 - jitter.NextDouble() / 2), asked), LongestWaitSeconds);
            client.OnTrouble?.Invoke(run, reply.Error);
            cancel.ThrowIfCancellationRequested();
            return client.Delay(TimeSpan.FromSeconds(seconds), cancel);
        }
    }
}
