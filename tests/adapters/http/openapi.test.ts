import { expect, test } from 'vitest';
import { parseOpenApi } from '../../../src/adapters/api-import/openapi.ts';

const pets = `
openapi: 3.0.3
info: { title: Pets }
servers: [{ url: 'https://{region}.pets.test/v1/', variables: { region: { default: eu } } }]
security: [{ key: [] }]
paths:
  /pets/{id}:
    parameters: [{ $ref: '#/components/parameters/Id' }]
    get:
      operationId: pets.get
      summary: Reads {{one}} pet
      parameters:
        - { name: id, in: query, schema: { type: string } }
        - { name: session, in: cookie }
    put:
      operationId: pets/get
      security: []
      requestBody: { content: { application/json: { schema: { $ref: '#/components/schemas/Pet' } } } }
components:
  securitySchemes: { key: { type: apiKey, in: header, name: X-Key } }
  parameters: { Id: { name: id, in: path, schema: { type: integer } } }
  schemas:
    Pet:
      type: object
      required: [id, name]
      properties:
        id: { type: integer, readOnly: true }
        name: { type: string, nullable: true }
        parent: { $ref: '#/components/schemas/Pet' }
        owner: { $ref: 'people.yaml#/Owner' }
`;

test('OpenAPI 3 operations become HTTP tools with distinct names', () => {
  const [get, put] = parseOpenApi(pets).operations;
  expect(get.node).toMatchObject({
    tool: { name: 'pets_get', description: 'Reads {{ "{{" }}one}} pet', parameters: { required: ['id'] } },
    config: {
      url: 'https://eu.pets.test/v1/pets/{{inputs.id}}',
      query: { id: '{{inputs.id_2 ?? null}}' },
      credential: { name: 'eu_pets_test', type: 'header', key: 'X-Key' },
    },
  });
  expect(get.notes).toMatchObject([{ values: { name: 'session' } }]);
  expect(put.node).toMatchObject({ tool: { name: 'pets_get_2' }, config: { method: 'PUT', body: '{{inputs.body}}' } });
  expect(put.node.config).not.toHaveProperty('credential');
  expect(put.node.tool.parameters.properties.body).toEqual({
    type: 'object',
    required: ['name'],
    properties: { name: { type: ['string', 'null'] }, parent: { type: 'object' }, owner: {} },
  });
  expect(put.notes).toMatchObject([{ code: 'api-import.openApiRef' }]);
});

test('Swagger 2.0 gives its host, form fields and joined lists', () => {
  const parameters = [
    { name: 'note', in: 'formData', type: 'string', required: true },
    { name: 'tags', in: 'query', type: 'array', items: { type: 'string' } },
  ];
  const document = {
    swagger: '2.0',
    host: 'old.test',
    basePath: '/api',
    securityDefinitions: { login: { type: 'basic' } },
    paths: { '/2fa/订单': { post: { parameters, security: [{ login: [] }] } } },
  };
  expect(parseOpenApi(`\ufeff${JSON.stringify(document)}`).operations[0].node).toMatchObject({
    tool: { name: 'post_2fa', parameters: { properties: { tags: { type: 'array' } }, required: ['note'] } },
    config: {
      url: 'https://old.test/api/2fa/订单',
      bodyType: 'form',
      body: { note: '{{inputs.note}}' },
      credential: { type: 'basic' },
    },
  });
});

test('a relative server resolves against the document, or is pointed out', () => {
  const text = JSON.stringify({ openapi: '3.1.0', servers: [{ url: '/v2' }], paths: { '/a': { get: {} } } });
  expect(parseOpenApi(text, 'https://docs.test/spec.json').operations[0].node.config.url).toBe(
    'https://docs.test/v2/a',
  );
  expect(parseOpenApi(text).operations[0].notes).toMatchObject([{ code: 'api-import.openApiServer' }]);
});

test('schemas that all refer to each other stay small', () => {
  const names = Array.from({ length: 12 }, (_, index) => `S${index}`);
  const properties = Object.fromEntries(names.map((name) => [name, { $ref: `#/schemas/${name}` }]));
  const schemas = Object.fromEntries(names.map((name) => [name, { type: 'object', properties }]));
  const post = { requestBody: { content: { 'application/json': { schema: properties.S0 } } } };
  const [{ node }] = parseOpenApi(JSON.stringify({ openapi: '3.0.0', schemas, paths: { '/a': { post } } })).operations;
  expect(JSON.stringify(node).length).toBeLessThan(100_000);
});

test('other text is refused by name', () => {
  expect(() => parseOpenApi('{"a": [')).toThrow('neither JSON nor YAML');
  expect(() => parseOpenApi('name: a')).toThrow('not an OpenAPI document');
});

test('a type or pattern that JSON Schema does not know is left out', () => {
  const schemas = [{ type: 'int' }, { type: 'string', pattern: '^a*+$' }, { type: 'string', pattern: '^a$' }];
  const parameters = schemas.map((schema, index) => ({ name: `p${index}`, in: 'query', schema }));
  const [{ node }] = parseOpenApi(
    JSON.stringify({ openapi: '3.0.0', paths: { '/a': { get: { parameters } } } }),
  ).operations;
  expect(node.tool.parameters.properties).toEqual({ p0: {}, p1: { type: 'string' }, p2: schemas[2] });
});

test('a parameter whose name cannot be kept tells the model that name', () => {
  const renamed = pets.replace('{ name: id, in: query,', '{ name: 品种, description: 如柯基, in: query,');
  expect(parseOpenApi(renamed).operations[0].node).toMatchObject({
    tool: { parameters: { properties: { value: { description: '品种: 如柯基' } } } },
    config: { query: { 品种: '{{inputs.value ?? null}}' } },
  });
});

test('a bound that is written as text becomes a number, and one that is none is left out', () => {
  const schema = "{ type: integer, minimum: '1', exclusiveMinimum: true, maximum: null, multipleOf: n/a }";
  const [get] = parseOpenApi(pets.replace('{ type: integer }', schema)).operations;
  expect(get.node.tool.parameters.properties.id).toEqual({ type: 'integer', minimum: 1, exclusiveMinimum: 1 });
});
