/// Coins: cross a windy yard, pick up what lies there and reach the exit.
/// The client and the runner share this.
library;

import 'dart:math';
import 'dart:typed_data';

import 'flutter3d.dart';

/// What a run must have been recorded on.
const Json simulation = {'engine': 1, 'genre': 'coins', 'genreVersion': 1};

/// On the ground. Like flutter3d's vectors, it holds single precision.
typedef Place = Float32List;

Place place(num x, num z) => Float32List.fromList([x.toDouble(), z.toDouble()]);

double distance(Place from, Place to) {
  final x = to[0] - from[0], z = to[1] - from[1];
  return sqrt(x * x + z * z);
}

List<Place> _placesOf(Json level, String type) => [
  for (final entity in level['entities'] as List<Object?>)
    if (entity case {
      'type': final String found,
      'at': [final num x, _, final num z],
    } when found == type)
      place(x, z),
];

class Coins {
  Coins(Json level, int seed)
    : _random = GameRandom(seed),
      at = _placesOf(level, 'player_spawn').first,
      coins = _placesOf(level, 'collectible'),
      exit = _placesOf(level, 'exit').first;

  static const _dt = 1.0 / 60.0, _speed = 5.0, _gust = 2.0, _reach = 0.5;

  final GameRandom _random;
  final Place at, exit;
  final List<Place> coins;
  int score = 0;

  bool get isComplete => distance(at, exit) < _reach;

  void step(Json frame) {
    final move = place(frame['sx'] as num? ?? 0, frame['sy'] as num? ?? 0);
    for (var axis = 0; axis < 2; axis++) {
      final wind = (_random.nextDouble() * 2 - 1) * _gust;
      at[axis] += (move[axis] * _speed + wind) * _dt;
    }
    final before = coins.length;
    coins.removeWhere((coin) => distance(at, coin) < _reach);
    score += before - coins.length;
  }

  Json save() => {
    'at': at,
    'coins': coins,
    'score': score,
    'random': _random.state,
  };

  Json result() => {
    'state': isComplete ? 'complete' : 'playing',
    'score': score,
  };
}
