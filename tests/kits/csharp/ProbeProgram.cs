// The program that ../csharp.slow.mjs starts, on Mono and on .NET:
//   runner [FAULT] | units VECTORS | submit|quit|resume|account VECTORS URL FOLDER
using System;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Text;
using System.Threading;
using System.Threading.Tasks;
using Runproof;

static class ProbeProgram
{
    static void Main(string[] args)
    {
        // Some players' cultures spell numbers like this.
        var culture = (CultureInfo)CultureInfo.InvariantCulture.Clone();
        culture.NumberFormat.NumberDecimalSeparator = ",";
        culture.NumberFormat.NegativeSign = "\u2212";
        CultureInfo.CurrentCulture = CultureInfo.DefaultThreadCurrentCulture = culture;
        if (args[0] == "runner")
        {
            Runner.Serve(new Probe(args.ElementAtOrDefault(1)));
            return;
        }

        var output = new StreamWriter(Console.OpenStandardOutput()) { AutoFlush = true };
        Console.SetOut(TextWriter.Null);
        JsonValue vectors = JsonValue.Parse(File.ReadAllBytes(args[1]));
        if (args[0] == "units")
        {
            Array.ForEach(new KitTests(vectors).All, test => test());
            return;
        }
        JsonValue waits = JsonValue.NewArray();
        var client = new BoardClient(args[2], new FileStorage(args[3]))
        {
            Delay = (wait, cancel) => Task.FromResult(waits.Add(wait.TotalSeconds)),
        };
        JsonValue answer = UseClient(args[0], client, KitTests.Recorded(vectors["runs"][1])).GetAwaiter().GetResult();
        output.Write(JsonValue.NewObject().Set("answer", answer).Set("waits", waits).ToString());
    }

    static async Task<JsonValue> UseClient(string how, BoardClient client, Recording<ProbeWorld> run)
    {
        var ticket = new Ticket(JsonValue.Parse("{\"ticket\": \"t\", \"seed\": 7, \"board\": \"b\"}"));
        switch (how)
        {
            case "submit":
                return await client.Submit(ticket, run);
            case "quit":
                var quit = new CancellationTokenSource();
                client.OnTrouble = (kept, error) => quit.Cancel();
                return await client.Submit(ticket, run, quit.Token).ContinueWith(task => task.IsCanceled);
            case "resume":
                return JsonValue.NewArray(await client.Resume());
            default:
                return await UseAccount(client, run);
        }
    }

    static async Task<JsonValue> UseAccount(BoardClient client, Recording<ProbeWorld> run)
    {
        await Task.WhenAll(client.SignIn("Åda"), client.SignIn("Åda"));
        await client.Submit(await client.SeriesTicket("main", "a", "1"), run);
        JsonValue page = await client.Read("b", limit: 5, players: "a&b é".Split(' '));
        byte[] ghost = await client.Ghost(page["entries"][0]["run"].Text);
        await client.Entries("p1");
        await client.Rename("Bo");
        JsonValue name = client.Account["name"];
        await client.Erase();
        return JsonValue.NewArray(Encoding.UTF8.GetString(ghost), name, client.Account.IsSet);
    }
}
