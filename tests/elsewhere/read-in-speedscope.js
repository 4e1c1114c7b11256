// Reads a file with speedscope's own importer, and prints each stack's self time as JSON.
// Usage: node read-in-speedscope.js PACKAGE_FOLDER FILE. Any warning of the importer's is an error.
'use strict';
const fs = require('fs');
const path = require('path');
const vm = require('vm');

// The package has only a bundle for browsers, so that is run just as far as its importer.
function loadImporter(folder) {
  const release = path.join(folder, 'dist', 'release');
  const name = fs.readdirSync(release).find(file => /^speedscope-.*\.js$/.test(file));
  const bundle = fs.readFileSync(path.join(release, name), 'utf8');
  const use = /\(await (\w+)\)\.importProfileGroupFromText\(\w+,\w+\)\}/.exec(bundle);
  const fail = (...words) => { throw new Error(words.join(' ')); };
  const page = {
    console: {log() {}, warn: fail, error: fail}, TextDecoder, TextEncoder, setTimeout,
    location: {hash: '', protocol: 'file:'}, navigator: {userAgent: ''},
  };
  page.window = page.self = page;
  return vm.runInNewContext(`${bundle.slice(0, use.index + use[0].length)};return ${use[1]}})()`, page);
}

async function main(folder, file) {
  const importer = await loadImporter(folder);
  const group = await importer.importProfileGroupFromText(file, fs.readFileSync(file, 'utf8'));
  const stacks = {};
  for (const profile of group.profiles) {
    const visit = (node, stack) => {
      stacks[stack] = (stacks[stack] || 0) + node.getSelfWeight();
      node.children.forEach(child => visit(child, `${stack};${child.frame.name}`));
    };
    visit(profile.getGroupedCalltreeRoot(), profile.getName());
  }
  console.log(JSON.stringify(stacks, null, 1));
}

main(process.argv[2], process.argv[3]).catch(error => {
  console.error(error.message);
  process.exit(1);
});
