// The guide that speaks the protocol by hand. The test of installing follows integration.md.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { followPage } from './follow_page.mjs';

test('the guide for a language that has no kit works word for word', () => {
  assert.equal(followPage('docs/adopting/without-a-kit.md'), 3);
});
