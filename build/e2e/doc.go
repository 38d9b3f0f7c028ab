// Package e2e holds the tests that use reverify as a person does: the real
// binary, real git, and the published site in a real browser.
package e2e
