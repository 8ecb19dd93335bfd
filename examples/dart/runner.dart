/// The whole of a game's own runner.
library;

import 'flutter3d.dart';
import 'game.dart';
import 'runproof_runner.dart';

class CoinsReplay extends Replay {
  CoinsReplay(Json level, Json tape, String physics)
    : game = Coins(level, (tape['seed'] as num? ?? 0).toInt()),
      frames = (tape['frames'] as List<Object?>).cast<Json>().iterator;

  final Coins game;
  final Iterator<Json> frames;

  @override
  void step() => game.step((frames..moveNext()).current);

  @override
  Json save() => game.save();

  @override
  Json result() => game.result();
}

Future<void> main() =>
    Runner(start: CoinsReplay.new, simulation: simulation).serve();
