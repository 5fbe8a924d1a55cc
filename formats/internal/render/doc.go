// Package render holds the built-in ways to write a finished run, one package for each, and the
// tests of what they all promise. The package json writes the run's data as it is. The others
// lay out a report.Report, which settles the wording and what is left out for them all.
package render
