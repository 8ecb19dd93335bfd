/// The client: a bot plays the yard, and the run is written as flutter3d does.
///
///     dart client.dart OUT.f3drun [SEED]
library;

import 'dart:convert';
import 'dart:io';

import 'flutter3d.dart';
import 'game.dart';

const checkpointEvery = 25, longestRun = 3600;

Json bot(Coins game) {
  final goal = game.coins.firstOrNull ?? game.exit;
  final length = distance(game.at, goal);
  final move = place(
    (goal[0] - game.at[0]) / length,
    (goal[1] - game.at[1]) / length,
  );
  return {'sx': move[0], 'sy': move[1]};
}

void main(List<String> arguments) {
  final seed = int.tryParse(arguments.elementAtOrNull(1) ?? '1');
  if (arguments.isEmpty || seed == null) {
    stderr.writeln('usage: dart client.dart OUT.f3drun [SEED]');
    exit(2);
  }
  const levelPath = 'levels/yard.json';
  final levelFile = File.fromUri(Platform.script.resolve(levelPath));
  final level = jsonDecode(levelFile.readAsStringSync()) as Json;

  final game = Coins(level, seed);
  final start = snapshot(Coins(level, seed).save());
  final frames = <Json>[];
  final digests = <int>[];
  while (!game.isComplete && frames.length < longestRun) {
    frames.add(bot(game));
    game.step(frames.last);
    digests.add(digest(snapshot(game.save())));
  }

  final steps = [
    for (
      var step = checkpointEvery;
      step <= frames.length;
      step += checkpointEvery
    )
      step,
  ];
  final run = {
    ...envelope('f3d.run'),
    'level': levelPath,
    'levelHash': levelHash(level),
    'buildStamp': 'coins 1',
    'platform': Platform.operatingSystem,
    'physics': 'dart',
    'simulation': simulation,
    'run': start,
    'tape': {...envelope('f3d.inputTape'), 'seed': seed, 'frames': frames},
    'checkpoints': {
      'every': checkpointEvery,
      'steps': steps,
      'digests': [for (final step in steps) hex8(digests[step - 1])],
      // runproof's addition, which narrows a divergence down to its step.
      'trail': trailOf(digests),
    },
  };
  File(arguments.first).writeAsStringSync(jsonEncode(run));
  print('${arguments.first}: ${game.score} coins in ${frames.length} steps');
}
