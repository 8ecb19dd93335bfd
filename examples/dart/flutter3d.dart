/// flutter3d's state digest, snapshot envelope and random generator, so that
/// this example needs no package. A game on flutter3d has its own, which give
/// the same values. The formats are those of github.com/pleiondev/flutter3d.
library;

import 'dart:convert';
import 'dart:typed_data';

typedef Json = Map<String, Object?>;

const _envelopeKeys = {'format', 'version', 'requires', 'generator'};

/// The keys that begin every document of the given [format].
Json envelope(String format, {Object? requires}) => {
  'format': format,
  'version': 1,
  'requires': requires ?? <String>[],
  'generator': 'flutter3d',
};

Json withoutEnvelope(Json document) =>
    {...document}..removeWhere((key, _) => _envelopeKeys.contains(key));

/// The object that is hashed at a checkpoint. [old] builds had no `format`.
Json snapshot(Json saved, {bool old = false}) => {
  ...old ? {'version': 1} : envelope('f3d.save', requires: saved['requires']),
  ...withoutEnvelope(saved),
};

/// The hash of a level of version 3 or 4 as flutter3d saves it, with an id on
/// every row. flutter3d converts any other level before it hashes it.
String levelHash(Json level) => hex8(digest(withoutEnvelope(level)));

/// Why a run of the simulation [recorded] cannot be played on [running], or null
/// if it can. A run that names none is of engine 1, version 1 of each of the
/// running genres, and no plugins.
String? simulationDifference(Json? recorded, Json running) {
  const defaults = {
    'genreVersion': 1,
    'otherGenres': <String, Object?>{},
    'plugins': <String, Object?>{},
    'subsystems': <String, Object?>{},
    'profile': 'deterministic',
  };
  recorded ??= {
    'engine': 1,
    'genre': running['genre'],
    'otherGenres': {
      for (final genre in (running['otherGenres'] as Json? ?? {}).keys)
        genre: 1,
    },
  };
  for (final key in {...recorded.keys, ...running.keys}) {
    final theirs = recorded[key] ?? defaults[key];
    final ours = running[key] ?? defaults[key];
    if (digest(theirs) != digest(ours)) {
      return 'simulation.$key is ${jsonEncode(theirs)} in the run '
          'and ${jsonEncode(ours)} in this runner';
    }
  }
  return null;
}

String hex8(int digest) => digest.toRadixString(16).padLeft(8, '0');

/// 32-bit FNV-1a over a tagged encoding of a JSON value. It needs the 64-bit
/// integers of native Dart.
int digest(Object? value) => (_Digest()..add(value)).hash;

/// The low 16 bits of each digest, little-endian, in base64.
String trailOf(Iterable<int> digests) => base64.encode([
  for (final digest in digests) ...[digest & 0xff, digest >> 8 & 0xff],
]);

class _Digest {
  static const _offsetBasis = 0x811c9dc5, _prime = 16777619;
  static const _canonicalNan = 0x7ff8000000000000;

  int hash = _offsetBasis;
  final _scratch = ByteData(8);

  void _byte(int byte) => hash = (hash ^ byte) * _prime & 0xffffffff;

  void _tagged(int tag, int value, {int size = 4}) {
    _byte(tag);
    for (var shift = 8 * (size - 1); shift >= 0; shift -= 8) {
      _byte(value >> shift & 0xff);
    }
  }

  void add(Object? value) {
    switch (value) {
      case null:
        _byte(0);
      case bool():
        _byte(value ? 2 : 1);
      case num():
        _scratch.setFloat64(0, value == 0 ? 0 : value.toDouble());
        _tagged(3, value.isNaN ? _canonicalNan : _scratch.getInt64(0), size: 8);
      case String():
        final bytes = utf8.encode(_withoutBuildNumber(value));
        _tagged(4, bytes.length);
        bytes.forEach(_byte);
      case List<Object?>():
        _tagged(5, value.length);
        value.forEach(add);
      case Json():
        _tagged(6, value.length);
        for (final key in value.keys.toList()..sort()) {
          add(key);
          add(value[key]);
        }
      default:
        throw ArgumentError.value(value, 'value', 'is not JSON');
    }
  }
}

final _worldHeader = RegExp('RjNE[A-Za-z0-9+/]{12}');

/// Native physics saves its world as base64, with the number of its build in
/// bytes 8 to 11. That number is no part of the state.
String _withoutBuildNumber(String text) {
  const headerLength = 16, shortestWorld = 28;
  if (text.length < shortestWorld || !text.startsWith(_worldHeader)) {
    return text;
  }
  final header = base64.decode(text.substring(0, headerLength));
  if (latin1.decode(header.sublist(0, 4)) != 'F3DS' ||
      header[6] != 1 ||
      header[7] != 0) {
    return text;
  }
  header.fillRange(8, 12, 0);
  return text.replaceRange(0, headerLength, base64.encode(header));
}

/// xorshift32.
class GameRandom {
  GameRandom(int seed)
    : state = seed.toUnsigned(32) == 0 ? 0x9e3779b9 : seed.toUnsigned(32);

  int state;

  int next() {
    state = (state ^ state << 13).toUnsigned(32);
    state ^= state >> 17;
    return state = (state ^ state << 5).toUnsigned(32);
  }

  double nextDouble() => next() / 4294967296.0;
}
