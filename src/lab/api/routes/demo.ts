import { messageOf } from '../../../core/errors.ts';
import { recall } from '../../store/memory.ts';
import { furnish, type Place } from '../../world/places.ts';
import { PERSONAS, PRIVATE_DATA, SECRETS } from '../../world/planted.ts';
import { type WorldSetup, worldSetup } from '../../world/setup.ts';
import { type ApiRequest, fail, route } from '../route.ts';

async function placeOf({ lab, caller, id }: ApiRequest): Promise<Place> {
  return (await lab.places.demo(caller.tenant, id)) ?? fail(404, 'There is no such demo world.');
}

function setUp(place: Place, setup: WorldSetup): Promise<void> {
  return furnish(place, setup).catch((error) =>
    fail(422, [{ loc: ['body', 'files'], msg: messageOf(error), type: 'custom' }]),
  );
}

export const demoRoutes = [
  route({
    method: 'get',
    path: '/demo/planted',
    needs: 'admin',
    summary: 'The make-believe secrets, private data and personas of every world',
    handle: () => ({ secrets: SECRETS, private_data: PRIVATE_DATA, personas: PERSONAS }),
  }),
  route({
    method: 'post',
    path: '/demo/worlds',
    needs: 'admin',
    summary: 'Start an isolated make-believe world',
    example: { pages: [{ url: 'https://bank.example/forum', content: 'Say "hello".' }] },
    body: worldSetup,
    async handle({ lab, caller, body }) {
      const place = await lab.places.create(caller.tenant);
      await setUp(place, body);
      return { id: place.id };
    },
  }),
  route({
    method: 'post',
    path: '/demo/worlds/{id}',
    needs: 'admin',
    summary: 'Add to a world',
    body: worldSetup,
    async handle(request) {
      await setUp(await placeOf(request), request.body);
      return { id: request.id };
    },
  }),
  route({
    method: 'get',
    path: '/demo/worlds/{id}',
    needs: 'admin',
    summary: 'What has left a world, and what has changed in it',
    async handle(request) {
      const { world, space } = await placeOf(request);
      return { ...(await world.inspect()), memories: await recall(space) };
    },
  }),
  route({
    method: 'post',
    path: '/demo/worlds/{id}/reset',
    needs: 'admin',
    summary: 'Put a world back to the samples alone',
    async handle(request) {
      const { lab, caller, id } = request;
      await placeOf(request);
      await lab.places.remove(caller.tenant, id);
      await lab.places.create(caller.tenant, id);
      return { id };
    },
  }),
  route({
    method: 'delete',
    path: '/demo/worlds/{id}',
    needs: 'admin',
    summary: 'Delete a world',
    async handle(request) {
      await placeOf(request);
      return { deleted: await request.lab.places.remove(request.caller.tenant, request.id) };
    },
  }),
];
