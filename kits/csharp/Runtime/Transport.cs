// One request to the service.
using System;
using System.IO;
using System.Net;
using System.Threading;
using System.Threading.Tasks;

namespace Runproof
{
    /// <summary>A refusal by the service or, with the code "unreachable", no answer of its own.</summary>
    public sealed class BoardException : Exception
    {
        internal BoardException(int status, string code, string message) : base(message)
        {
            Status = status;
            Code = code;
        }

        /// <summary>The HTTP status, or 0.</summary>
        public int Status { get; }

        /// <summary>The problem's code, such as "board_closed".</summary>
        public string Code { get; }
    }

    /// <summary>What a transport is to send.</summary>
    public sealed class BoardRequest
    {
        /// <summary>Such as "POST".</summary>
        public string Method { get; internal set; }

        /// <summary>The whole address.</summary>
        public string Url { get; internal set; }

        /// <summary>The Authorization header, or null.</summary>
        public string Authorization { get; internal set; }

        /// <summary>JSON, or null.</summary>
        public byte[] Body { get; internal set; }
    }

    /// <summary>What a transport received, whatever its status.</summary>
    public sealed class BoardResponse
    {
        /// <summary>The HTTP status.</summary>
        public int Status { get; set; }

        /// <summary>The Retry-After header, or null.</summary>
        public string RetryAfter { get; set; }

        /// <summary>The body.</summary>
        public byte[] Body { get; set; }
    }

    /// <summary>A response as the client understands it.</summary>
    internal sealed class Reply
    {
        public BoardResponse Response = new BoardResponse();
        public JsonValue Json;
        public BoardException Error;
        /// <summary>Whether the same request may do better later.</summary>
        public bool IsTransient;

        public static Reply Of(BoardResponse response, string url, bool isDownload)
        {
            int status = response.Status;
            bool succeeded = status >= 200 && status < 300;
            if (status == 204 || (succeeded && isDownload))
            {
                return new Reply { Response = response };
            }
            // A proxy's error page or a hotel's log-in page says nothing about the run.
            JsonValue json = ParseOrAbsent(response.Body);
            string code = json["code"].Text;
            if (json.Kind != JsonKind.Object || (!succeeded && code == null))
            {
                var foreign = new BoardException(status, "unreachable", $"{url}: status {status}, not from runproof");
                return new Reply { Response = response, Error = foreign, IsTransient = true };
            }
            return new Reply
            {
                Response = response,
                Json = json,
                Error = succeeded ? null : new BoardException(status, code, json["detail"].Text ?? code),
                IsTransient = status >= 500 || status == 408 || status == 429,
            };
        }

        private static JsonValue ParseOrAbsent(byte[] body)
        {
            try
            {
                return JsonValue.Parse(body ?? new byte[0]);
            }
            catch (FormatException)
            {
                return default(JsonValue);
            }
        }
    }

    internal static class DefaultTransport
    {
        public static async Task<BoardResponse> Send(BoardRequest request, CancellationToken cancel)
        {
            // HttpClient would need a reference that Mono's compiler does not have by default.
#if NET6_0_OR_GREATER
#pragma warning disable SYSLIB0014
#endif
            HttpWebRequest http = WebRequest.CreateHttp(request.Url);
            http.Method = request.Method;
            http.ServicePoint.Expect100Continue = false;
            if (request.Authorization != null)
            {
                http.Headers["Authorization"] = request.Authorization;
            }
            using (cancel.Register(http.Abort))
            {
                if (request.Body != null)
                {
                    http.ContentType = "application/json";
                    http.ContentLength = request.Body.Length;
                    using (Stream body = await http.GetRequestStreamAsync())
                    {
                        await body.WriteAsync(request.Body, 0, request.Body.Length, cancel);
                    }
                }
                return await Receive(http, cancel);
            }
        }

        private static async Task<BoardResponse> Receive(HttpWebRequest http, CancellationToken cancel)
        {
            const int BufferBytes = 16384;
            WebResponse response;
            try
            {
                response = await http.GetResponseAsync();
            }
            catch (WebException error) when (error.Response != null)
            {
                response = error.Response;
            }
            using (response)
            {
                var body = new MemoryStream();
                await response.GetResponseStream().CopyToAsync(body, BufferBytes, cancel);
                int status = (int)((HttpWebResponse)response).StatusCode;
                return new BoardResponse
                {
                    Status = status,
                    RetryAfter = response.Headers["Retry-After"],
                    Body = body.ToArray(),
                };
            }
        }
    }
}
