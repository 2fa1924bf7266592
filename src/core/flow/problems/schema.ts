import type { Finding } from '../../engine/kind.ts';
import { excerpt, isObject, type Json, type JsonObject, type Path } from '../../json.ts';
import { describePlace } from '../../references/target.ts';
import { problemTexts, shapeErrors } from '../errors.ts';
import { flagsFor, schemaType, targetOfRef } from '../json-schema.ts';

const holdsOne = /^(items|additionalProperties|propertyNames|contains|not|if|then|else)$/;
const holdsList = /^(items|prefixItems|anyOf|allOf|oneOf)$/;
const holdsNamed = /^(properties|patternProperties|\$defs|definitions)$/;

/** The mistakes in a JSON Schema that would make every check against it fail. `at` leads to the schema. */
export function schemaFindings(root: JsonObject, at: Path): Finding[] {
  const findings: Finding[] = [];
  const report = (path: Path, value: Json): void => {
    const cause = shapeErrors.invalid({ place: describePlace(path), value: excerpt(value) });
    findings.push({ at, failure: problemTexts.badSchema({ cause }) });
  };

  function visit(schema: Json, path: Path, base: JsonObject | undefined): void {
    if (!isObject(schema)) return typeof schema === 'boolean' ? undefined : report(path, schema);
    // Under an `$id` of its own a `$ref` has another base, which is left to the validator.
    if (schema !== root && schema.$id) base = undefined;
    for (const [keyword, value] of Object.entries(schema)) {
      const place = [...path, keyword];
      if (holdsList.test(keyword) && Array.isArray(value)) value.forEach((part, i) => visit(part, [...place, i], base));
      else if (holdsOne.test(keyword)) visit(value, place, base);
      else if (holdsNamed.test(keyword) && isObject(value)) {
        for (const [name, part] of Object.entries(value)) {
          if (keyword === 'patternProperties' && flagsFor(name) === undefined) report(place, name);
          visit(part, [...place, name], base);
        }
      } else if (!isSound(keyword, value, schema, base)) report(place, value);
    }
  }

  visit(root, [], root);
  return findings;
}

function isSound(keyword: string, value: Json, schema: JsonObject, base: JsonObject | undefined): boolean {
  switch (keyword) {
    case 'type':
      return [value].flat().every((type) => typeof type === 'string' && schemaType.test(type));
    case 'pattern':
      return typeof value === 'string' && flagsFor(value) !== undefined;
    case 'enum':
      return Array.isArray(value);
    case 'required':
      // Older drafts put `required: true` on a property, which only matters if that is an object.
      return Array.isArray(value) || (schema.type !== 'object' && !schema.properties);
    case '$ref':
      return !base || targetOfRef(base, value) !== undefined || /"\$(id|anchor)"/.test(JSON.stringify(base));
    default:
      return !holdsList.test(keyword) && !holdsNamed.test(keyword);
  }
}
