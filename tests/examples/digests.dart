/// Prints, one a line, what examples/dart makes of the questions on its input.
library;

import 'dart:convert';
import 'dart:io';
import 'dart:math';

import '../../examples/dart/flutter3d.dart';

List<double> squareRootSweep(GameRandom random) => List.generate(20000, (i) {
  final u = random.nextDouble() * 2 - 1;
  return sqrt([u, (u * pi) * 2, u * 1000, u * 1e-4][i % 4].abs());
});

Object answer(Object? question) => switch (question) {
  {'digest': final String text} => hex8(digest(jsonDecode(text))),
  {'level': final Json level} => levelHash(level),
  {'snapshot': final Json saved, 'old': final bool old} => hex8(
    digest(snapshot(saved, old: old)),
  ),
  {'sweep': final int seed} => digest(squareRootSweep(GameRandom(seed))),
  {'random': final int seed} => GameRandom(seed).next(),
  _ => throw ArgumentError.value(question),
};

Future<void> main() async {
  final questions = jsonDecode(await utf8.decodeStream(stdin)) as List<Object?>;
  questions.map(answer).forEach(print);
}
