// Brewtarget 3.0.6 (Debian 12), a designer of beer recipes, in Qt 5.
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { rowsOf } from '../../lib/app-suites.ts';
import { fromDebian } from '../../lib/peers.ts';

export async function start(folder, work) {
  await fromDebian('brewtarget');
  const config = join(folder, '.config/brewtarget');
  mkdirSync(config, { recursive: true });
  // Without a recipeKey, it opens another of its sample recipes each time.
  writeFileSync(join(config, 'brewtargetPersistentSettings.conf'), '[General]\ncheck_version=false\nrecipeKey=24\n');
  const script = `#!/bin/sh\nHOME='${folder}' XDG_CONFIG_HOME='${folder}/.config' exec brewtarget\n`;
  writeFileSync(join(folder, 'brewtarget.sh'), script, { mode: 0o755 });
  return work({ folder });
}

export async function facts({ folder }) {
  const config = join(folder, '.config/brewtarget');
  // The app locks its database for as long as it runs.
  copyFileSync(join(config, 'database.sqlite'), join(folder, 'copy.sqlite'));
  const rows = (query) => rowsOf(join(folder, 'copy.sqlite'), query);
  const settings = readFileSync(join(config, 'brewtargetPersistentSettings.conf'), 'utf8');
  const recipe =
    'recipe.name, style.name, batch_size, efficiency, brewer, taste_rating, primary_temp, taste_notes, locked';
  const malt = 'name, ftype, amount, yield, recommend_mash, is_mashed';
  const malts = 'fermentable join fermentable_in_recipe on fermentable_id = fermentable.id';
  return [
    [
      await rows(`select ${recipe} from recipe left join style on style.id = style_id where recipe.id > 29`),
      [['Kölner Frühling', 'Kölsch', 21, 74, 'Søren Åkesson', 38, 16.5, 'Crisp and dry.\nA hint of pear.', 1]],
    ],
    [
      await rows(`select ${malt} from ${malts} where recipe_id > 29`),
      [['Pilsner Tennenmalz', 'Adjunct', 4.25, 79, 0, 1]],
    ],
    [await rows('select name from recipe where deleted = 1'), [['Bt: Weizen']]],
    [settings.match(/^unitSystem_color=(.*)/m)?.[1], 'color_EuropeanBreweryConvention'],
    [settings.match(/^unitSystem_temperature=(.*)/m)?.[1], 'temperature_UsCustomaryIsFahrenheit'],
  ];
}
