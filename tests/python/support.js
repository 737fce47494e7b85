// One Python for the tests of a file.
import { loadPython } from 'sessile/python';
import { startPyodide } from '../../wasm/src/command/snapshot.ts';

// The command's image of a started Python saves seconds for each file.
export const python = await loadPython({ pyodide: await startPyodide() });

const capture = python.pyodide.runPython(`
import contextlib, io

def capture(source, name):
    printed = io.StringIO()
    with contextlib.redirect_stdout(printed):
        exec(compile(source, name, "exec"), {"__name__": "__main__"})
    return printed.getvalue()

capture
`);

/** What a program prints. */
export const printedBy = (source, name = 'program.py') => capture(source, name);
