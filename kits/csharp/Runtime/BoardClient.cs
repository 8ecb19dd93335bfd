// The board client: accounts, tickets, runs that are kept until they are answered, and reading.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Runproof
{
    /// <summary>
    /// Talks to one service, and gives its answers as the API describes them. Only Submit and Resume try
    /// again by themselves; the rest throw a BoardException. It goes on in the caller's synchronization context.
    /// </summary>
    public sealed class BoardClient
    {
        private const string AccountKey = "account";
        internal static readonly TimeSpan Silence = TimeSpan.FromSeconds(15);
        private static readonly TimeSpan LongestDownload = TimeSpan.FromMinutes(5);

        private readonly string url;
        private readonly IClientStorage storage;
        private readonly SemaphoreSlim signingIn = new SemaphoreSlim(1);

        /// <summary>Takes the service's address, such as "https://scores.example".</summary>
        public BoardClient(string url, IClientStorage storage)
        {
            this.url = new Uri(url).AbsoluteUri.TrimEnd('/');
            this.storage = storage ?? throw new ArgumentNullException(nameof(storage));
        }

        /// <summary>A backend's key, for tickets and reading. Never ship one in a game.</summary>
        public string Key { get; set; }

        /// <summary>Sends one request, and throws if nothing answers. Replace it to use an engine's own HTTP.</summary>
        public Func<BoardRequest, CancellationToken, Task<BoardResponse>> Transport { get; set; } =
            DefaultTransport.Send;

        /// <summary>Waits between tries. Replace it where there are no timers, as in WebGL.</summary>
        public Func<TimeSpan, CancellationToken, Task> Delay { get; set; } = Task.Delay;

        /// <summary>
        /// Called when a run could not be stored, and before each wait. The error is null while the run is
        /// pending.
        /// </summary>
        public Action<KeptRun, Exception> OnTrouble { get; set; }

        /// <summary>The stored account's "player", "name" and "secret", or Absent.</summary>
        public JsonValue Account
        {
            get
            {
                string stored = storage.Get(AccountKey);
                return stored == null ? default(JsonValue) : JsonValue.Parse(stored);
            }
        }

        private string Secret =>
            Account["secret"].Text
                ?? throw new BoardException(0, "unauthorized", "nobody is signed in; call SignIn first");

        /// <summary>The stored account, or else a new one. A Steam ticket always asks the service.</summary>
        public async Task<JsonValue> SignIn(string name, string steamTicket = null)
        {
            // Two calls at once must not make two accounts.
            await signingIn.WaitAsync();
            try
            {
                if (steamTicket != null || !Account.IsSet)
                {
                    JsonValue request = JsonValue.NewObject().Set("name", name).Set("steamTicket", steamTicket);
                    storage.Set(AccountKey, (await Call("POST", "/v1/accounts", null, request)).ToString());
                }
                return Account;
            }
            finally
            {
                signingIn.Release();
            }
        }

        /// <summary>Forgets the account on this device. A device account cannot be had again.</summary>
        public void SignOut() => storage.Remove(AccountKey);

        /// <summary>The account, as the service has it.</summary>
        public async Task<JsonValue> Me() => await Call("GET", "/v1/me", Secret);

        /// <summary>Changes the name that boards show.</summary>
        public async Task<JsonValue> Rename(string name)
        {
            JsonValue renamed = await Call("PATCH", "/v1/me", Secret, JsonValue.NewObject().Set("name", name));
            storage.Set(AccountKey, Account.Set("name", renamed["name"]).ToString());
            return renamed;
        }

        /// <summary>Erases the account and its runs from the service.</summary>
        public async Task Erase()
        {
            await Call("DELETE", "/v1/me", Secret);
            SignOut();
        }

        /// <summary>
        /// Starts a run's clock on a board. Name a player for a guest, or with a key; otherwise the account
        /// plays.
        /// </summary>
        public Task<Ticket> BoardTicket(string board, string gameVersion = null, string player = null) =>
            RequestTicket(board, null, null, gameVersion, player);

        /// <summary>As BoardTicket, for a level of a series.</summary>
        public Task<Ticket> SeriesTicket(
            string series, string level, string gameVersion = null, string player = null) =>
            RequestTicket(null, series, level, gameVersion, player);

        private async Task<Ticket> RequestTicket(
            string board, string series, string level, string gameVersion, string player)
        {
            JsonValue request = JsonValue.NewObject()
                .Set("level", level)
                .Set("gameVersion", gameVersion)
                .Set("player", player);
            JsonValue ticket =
                await Call("POST", Ticket.PathOf(board, series) + "/tickets", player == null ? Secret : Key, request);
            return new Ticket(ticket.Set("board", ticket["board"].Text ?? board).Set("series", series));
        }

        /// <summary>
        /// Stores a run, and sends it until it has a final answer, to which "status" is added. A refusal is
        /// an answer too, with "code" and "detail". A cancelled run stays stored for Resume.
        /// </summary>
        public Task<JsonValue> Submit<TWorld>(
            Ticket ticket, Recording<TWorld> run, CancellationToken cancel = default(CancellationToken))
            where TWorld : class
        {
            return Submit(ticket, run.Demo(), run.Snapshot, cancel);
        }

        /// <summary>As above, for a demo's file. If it diverges, snapshotAt may give its state after a step.</summary>
        public Task<JsonValue> Submit(Ticket ticket, byte[] demo, Func<int, StepSnapshot> snapshotAt = null,
            CancellationToken cancel = default(CancellationToken))
        {
            var run = new KeptRun(ticket, demo);
            try
            {
                storage.Set(run.Key, run.ToRecord());
            }
            catch (Exception error)
            {
                OnTrouble?.Invoke(run, error);
            }
            return Deliver(run, snapshotAt, cancel);
        }

        /// <summary>The runs that have no final answer yet.</summary>
        public List<KeptRun> Kept()
        {
            IEnumerable<string> keys =
                storage.Keys().Where(key => key.StartsWith(KeptRun.KeyPrefix, StringComparison.Ordinal));
            return keys.Select(key => KeptRun.FromRecord(storage.Get(key))).Where(run => run != null).ToList();
        }

        /// <summary>Sends those, and gives their answers. Call it when the game starts.</summary>
        public Task<JsonValue[]> Resume(CancellationToken cancel = default(CancellationToken)) =>
            Task.WhenAll(Kept().Select(run => Deliver(run, null, cancel)));

        /// <summary>Forgets a kept run.</summary>
        public void Discard(KeptRun run) => storage.Remove(run.Key);

        private async Task<JsonValue> Deliver(KeptRun run, Func<int, StepSnapshot> snapshotAt, CancellationToken cancel)
        {
            var delivery = new Delivery(this, run, cancel);
            JsonValue answer = await delivery.Submit();
            try
            {
                Discard(run);
                await delivery.Explain(answer, snapshotAt);
            }
            catch (Exception error)
            {
                // Nothing may cost the caller its answer now. A run that stays stored is only answered again.
                OnTrouble?.Invoke(run, error);
            }
            return answer;
        }

        /// <summary>
        /// A page of a board, such as "main:tower:week". cursor is a page's "next" or "previous". With
        /// players, it has only those, with their true ranks.
        /// </summary>
        public Task<JsonValue> Read(string board, int? limit = null, string cursor = null, string around = null,
            IEnumerable<string> players = null)
        {
            var pairs = new List<string>
            {
                Pair("limit", limit.HasValue ? JsonValue.Spell(limit.Value) : null),
                Pair("cursor", cursor),
                Pair("around", around),
            };
            pairs.AddRange((players ?? new string[0]).Select(player => Pair("player", player)));
            string query = string.Join("&", pairs.Where(pair => pair != null));
            return Call("GET", Ticket.PathOf(board, null) + (query == "" ? "" : "?" + query), Key);
        }

        private static string Pair(string name, string value) =>
            value == null ? null : $"{name}={Uri.EscapeDataString(value)}";

        /// <summary>A player's entries on every board.</summary>
        public Task<JsonValue> Entries(string player) =>
            Call("GET", $"/v1/players/{Uri.EscapeDataString(player)}/entries", Key);

        /// <summary>The demo of an entry's "run", as it was submitted, if the board makes it public.</summary>
        public async Task<byte[]> Ghost(string run)
        {
            Reply reply = await Send("GET", $"/v1/runs/{Uri.EscapeDataString(run)}/demo", Key, null,
                CancellationToken.None, LongestDownload, true);
            return reply.Error == null ? reply.Response.Body : throw reply.Error;
        }

        private async Task<JsonValue> Call(
            string method, string path, string bearer, JsonValue json = default(JsonValue))
        {
            byte[] body = json.IsSet ? Encoding.UTF8.GetBytes(json.ToString()) : null;
            Reply reply = await Send(method, path, bearer, body, CancellationToken.None, TimeSpan.Zero);
            return reply.Error == null ? reply.Json : throw reply.Error;
        }

        /// <summary>
        /// One try, which is given some more time than the longest silence. Throws only if cancelled.
        /// </summary>
        internal async Task<Reply> Send(string method, string path, string bearer, byte[] body,
            CancellationToken cancel, TimeSpan more, bool isDownload = false)
        {
            var request = new BoardRequest
            {
                Method = method,
                Url = url + path,
                Authorization = bearer == null
                ? null
                : "Bearer " + bearer,
                Body = body
            };
            using (CancellationTokenSource attempt = CancellationTokenSource.CreateLinkedTokenSource(cancel))
            {
                attempt.CancelAfter(Silence + more);
                try
                {
                    return Reply.Of(await Transport(request, attempt.Token), request.Url, isDownload);
                }
                catch (Exception cause)
                {
                    cancel.ThrowIfCancellationRequested();
                    string why = attempt.IsCancellationRequested ? "no answer in time" : cause.Message;
                    return new Reply
                    {
                        Error = new BoardException(0, "unreachable", $"{url} cannot be reached: {why}"),
                        IsTransient = true,
                    };
                }
            }
        }
    }
}
