// Where a board client keeps unsent runs and the account.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;

namespace Runproof
{
    /// <summary>Texts that outlive the program, by key. Use one for each service.</summary>
    public interface IClientStorage
    {
        /// <summary>All keys.</summary>
        IEnumerable<string> Keys();

        /// <summary>A key's text, or null.</summary>
        string Get(string key);

        /// <summary>Stores a text, whole or not at all.</summary>
        void Set(string key, string text);

        /// <summary>Forgets a key, if it is there.</summary>
        void Remove(string key);
    }

    /// <summary>One file a key. It holds the account's secret, so give it a folder of the player's own.</summary>
    public sealed class FileStorage : IClientStorage
    {
        private const string Ending = ".json";
        private readonly string folder;

        /// <summary>The folder is made when it is first needed.</summary>
        public FileStorage(string folder) { this.folder = folder; }

        /// <inheritdoc/>
        public IEnumerable<string> Keys()
        {
            string[] files = Directory.Exists(folder) ? Directory.GetFiles(folder, "*" + Ending) : new string[0];
            return files.Select(file => Path.GetFileNameWithoutExtension(file));
        }

        /// <inheritdoc/>
        public string Get(string key) => File.Exists(PathOf(key)) ? File.ReadAllText(PathOf(key)) : null;

        /// <inheritdoc/>
        public void Set(string key, string text)
        {
            Directory.CreateDirectory(folder);
            string temporary = $"{PathOf(key)}.{Guid.NewGuid():N}";
            using (var file = new FileStream(temporary, FileMode.CreateNew))
            {
                byte[] bytes = Encoding.UTF8.GetBytes(text);
                file.Write(bytes, 0, bytes.Length);
                file.Flush(true);
            }
            if (File.Exists(PathOf(key)))
            {
                File.Replace(temporary, PathOf(key), null);
                return;
            }
            File.Move(temporary, PathOf(key));
        }

        /// <inheritdoc/>
        public void Remove(string key)
        {
            if (File.Exists(PathOf(key)))
            {
                File.Delete(PathOf(key));
            }
        }

        private string PathOf(string key) => Path.Combine(folder, key + Ending);
    }
}
