/// A runproof runner for any flutter3d game. Copy this file and flutter3d.dart,
/// and call [Runner.serve] from a `main`, as runner.dart does.
library;

import 'dart:convert';
import 'dart:io';

import 'flutter3d.dart';

/// Throw this from a [Replay] when the run is at fault: `bad_input` or
/// `bad_start`. Any other exception ends the runner, and blames no player.
class Refusal implements Exception {
  Refusal(this.code, this.message);

  final String code, message;
}

/// One new game with a tape loaded, sharing nothing with any earlier one.
/// flutter3d plays a tape as a whole, since its version decides how the frames
/// are read, so this is where a game keeps its `InputTapePlayback`.
abstract class Replay {
  /// Applies the tape's next frame to the input, and steps the game.
  void step();

  /// The game's snapshot, with or without its envelope.
  Json save();

  /// Clears the one-step input. flutter3d takes its digest before this.
  void endStep() {}

  /// `state` (`playing`, `dead` or `complete`) and any numbers to rank by.
  Json result() => {'state': 'playing'};
}

class Runner {
  Runner({
    required this.start,
    this.physics = const ['dart'],
    this.simulation,
    this.hashLevel = levelHash,
  });

  /// Takes the level, the tape with its envelope, and the name of a backend.
  final Replay Function(Json level, Json tape, String physics) start;

  /// The physics backends that [start] can run. A run that names none gets the
  /// first.
  final List<String> physics;

  /// The `simulation` that this build writes into its runs. If it is null, a
  /// run of any simulation is played.
  final Json? simulation;

  /// The `levelHash` that this build of the game writes into its runs.
  final String Function(Json level) hashLevel;

  /// Answers requests until the end of standard input.
  Future<void> serve() async {
    stdout.writeln(jsonEncode({'protocol': 1}));
    final lines = stdin.transform(utf8.decoder).transform(const LineSplitter());
    await for (final line in lines) {
      final request = jsonDecode(line) as Json;
      stdout.writeln(jsonEncode({'id': request['id'], ..._answer(request)}));
    }
  }

  Json _answer(Json request) {
    try {
      final level = _readLevel(request['path'] as String);
      final hash = hashLevel(level);
      if (request['op'] == 'level') {
        return {'levelHash': hash};
      }
      if (request['levelHash'] != hash) {
        throw Refusal('unreadable', 'the level changed after it was listed');
      }
      return _replay(level, request);
    } on Refusal catch (refusal) {
      return {
        'error': {'code': refusal.code, 'message': refusal.message},
      };
    }
  }

  Json _readLevel(String path) {
    try {
      return jsonDecode(File(path).readAsStringSync()) as Json;
    } catch (error) {
      throw Refusal('unreadable', '$path: $error');
    }
  }

  /// A run from other physics or other rules is not a desync, so it is refused
  /// by name before it is played. Returns the backend to play it on.
  String _checkOrigin(Json? recordedOn) {
    final backend = recordedOn?['physics'] as String? ?? physics.first;
    if (!physics.contains(backend)) {
      throw Refusal(
        'unsupported_feature',
        'the run was recorded on the $backend physics, '
            'and this runner has ${physics.join(' and ')}',
      );
    }
    if ((recordedOn, simulation) case (final Json origin, final Json ours)) {
      final difference = simulationDifference(
        origin['simulation'] as Json?,
        ours,
      );
      if (difference != null) {
        throw Refusal('unknown_game_version', difference);
      }
    }
    return backend;
  }

  Json _replay(Json level, Json request) {
    final backend = _checkOrigin(request['recordedOn'] as Json?);
    final tape = request['tape'] as Json;
    final frames = _checkedFrames(tape);
    final game = start(level, tape, backend);

    // The envelope is hashed too, so a run is checked under the one it has.
    final first = request['start'] as Json?;
    final old = first != null && !first.containsKey('format');
    Json state() => snapshot(game.save(), old: old);
    if (first != null && digest(snapshot(first, old: old)) != digest(state())) {
      throw Refusal('bad_start', 'the run does not begin at a new game');
    }

    final digestsAt = {...?request['digestsAt'] as List<Object?>?};
    final statesAt = {...?request['statesAt'] as List<Object?>?};
    final wantsTrail = request['trail'] == true;
    final digests = <int, int>{};
    final states = <String, Object?>{};
    Json outcome = {'state': 'playing'};
    var tuned = false;
    for (var number = 0; number <= frames.length; number++) {
      if (number > 0) {
        game.step();
        if (outcome['state'] == 'playing') {
          tuned |= _changesTheRules(frames[number - 1]);
          outcome = {'state': 'playing', ...game.result()};
          outcome['endStep'] = outcome['state'] == 'playing' ? null : number;
        }
      }
      if (wantsTrail || digestsAt.contains(number)) {
        digests[number] = digest(state());
      }
      if (statesAt.contains(number)) {
        // A copy, as later steps may change the lists that were saved.
        states['$number'] = jsonDecode(jsonEncode(state()));
      }
      if (number > 0) {
        game.endStep();
      }
    }
    return {
      'steps': frames.length,
      'fresh': true,
      'digests': [for (final number in digestsAt) hex8(digests[number]!)],
      if (wantsTrail) 'trail': trailOf(digests.values.skip(1)),
      'states': states,
      'result': {...outcome, if (tuned) 'unranked': true},
    };
  }
}

/// A run that sets a tuning variable verifies but never ranks. A player's orders
/// travel as tunes too, named `order.VERB` and `order.VERB.ARGUMENT`.
bool _changesTheRules(Json frame) => (frame['tunes'] as Json? ?? {}).keys.any(
  (name) => !name.startsWith('order.'),
);

List<Json> _checkedFrames(Json tape) {
  final frames = tape['frames'];
  if (frames is! List<Object?>) {
    throw Refusal('bad_input', 'a flutter3d tape is a list of frames');
  }
  if (tape['seed'] != null && !_isNumber(tape['seed'])) {
    throw Refusal('bad_input', 'the seed is not a number');
  }
  // flutter3d throws on these, which would end the runner.
  if (![null, 1, 2].contains(tape['version']) ||
      ![null, 'f3d.inputTape', 'f3d.input-tape'].contains(tape['format'])) {
    throw Refusal('bad_input', 'this is no flutter3d tape of version 1 or 2');
  }
  // External inputs write the state directly, and no player makes them.
  for (final key in ['externalInputs', 'requires']) {
    if (tape[key] case null || []) {
      continue;
    }
    throw Refusal('unsupported_feature', 'tape.$key must be empty');
  }
  return [
    for (final (index, frame) in frames.indexed) _checked(frame, index + 1),
  ];
}

bool _isNumber(Object? value) => value is num && value.isFinite;
bool _isPair(Object? value) =>
    value is List<Object?> && value.length == 2 && value.every(_isNumber);
bool _areNames(Object? value) =>
    value is List<Object?> && value.every((name) => name is String);
bool _areNumbers(Object? value) =>
    value is Json && value.values.every(_isNumber);
bool _arePairs(Object? value) => value is Json && value.values.every(_isPair);

const _frameKeys = {
  'pressed': _areNames,
  'released': _areNames,
  'sx': _isNumber,
  'sy': _isNumber,
  'lx': _isNumber,
  'ly': _isNumber,
  'slot': _isNumber,
  'values': _areNumbers,
  'tunes': _areNumbers,
  'axes': _areNumbers,
  'dual': _arePairs,
};

/// flutter3d plays a move axis of any length, which would be a speed hack.
Json _checked(Object? frame, int step) {
  const longestAxisSquared = 1.00001;
  if (frame is! Json) {
    throw Refusal('bad_input', 'step $step: a frame is an object');
  }
  for (final MapEntry(:key, value: isValid) in _frameKeys.entries) {
    if (frame[key] != null && !isValid(frame[key])) {
      throw Refusal('bad_input', 'step $step: $key has the wrong type');
    }
  }
  final x = (frame['sx'] as num? ?? 0).toDouble();
  final y = (frame['sy'] as num? ?? 0).toDouble();
  if (x * x + y * y > longestAxisSquared) {
    throw Refusal('bad_input', 'step $step: the move axis is longer than 1');
  }
  return frame;
}
