// The problems on one tfjs backend, through tfjs's public API.
import tf from "@tensorflow/tfjs";
import { compete, readContest } from "../kernels/contest.ts";
import type { Inputs, Library } from "../kernels/problem.ts";
import { chosenWay, sparseProduct } from "./sparse.ts";
import { fprompt, infomax } from "./steps.ts";
import { adam, integers, upload } from "./tensors.ts";

/** tfjs has no solver, so this is Gauss-Jordan elimination: one batched update of rank 1 for each column. */
function ridge({ grams, rightSides, gamma }: Inputs["ridge"]) {
  const [batch, order] = grams.shape;
  const [gram, sides, identity] = [upload(grams), upload(rightSides), tf.eye(order)];
  const units = tf.split(identity, order, 1);
  return () =>
    tf.tidy(() => {
      let system = tf.concat([tf.add(tf.mul(gram, gamma), identity), sides], 2);
      const pivots = units.map((unit, i) => {
        const pivot = tf.slice(system, [0, i, i], [batch, 1, 1]);
        const row = tf.div(tf.slice(system, [0, i, 0], [batch, 1, -1]), pivot);
        const column = tf.sub(tf.slice(system, [0, 0, i], [batch, order, 1]), unit);
        system = tf.sub(system, tf.matMul(column, row));
        return pivot;
      });
      tf.sum(tf.log(tf.concat(pivots, 1)), 1);
      return tf.slice(system, [0, 0, order]);
    });
}

function mask({ groups, keep, keepAcross, ends, linkOfEntry }: Inputs["mask"]) {
  const [ones, others, links] = [...ends, linkOfEntry].map(integers);
  const groupOf = integers(groups);
  const isLoop = tf.equal(ones, others);
  const [chanceWithin, chanceAcross] = [keep, keepAcross].map((chance) => tf.fill(ones.shape, chance));
  return () =>
    tf.tidy(() => {
      // tf.randomUniform fills its tensor in JavaScript too, with a slower generator.
      const draws = new Float32Array(ones.size);
      for (let link = 0; link < draws.length; link++) draws[link] = Math.random();
      const within = tf.equal(tf.gather(groupOf, ones), tf.gather(groupOf, others));
      const kept = tf.logicalOr(
        isLoop,
        tf.less(tf.tensor1d(draws), tf.where(within, chanceWithin, chanceAcross)),
      );
      return tf.gather(tf.cast(kept, "float32"), links);
    });
}

const library: Library<tf.Tensor> = {
  prepare: {
    gemm({ a, b, transposeA }) {
      const [left, right] = [a, b].map(upload);
      return () => tf.matMul(left, right, transposeA);
    },
    spmm({ matrix, x }) {
      const [product, dense] = [sparseProduct(matrix), upload(x)];
      return () => product(dense);
    },
    ridge,
    mask,
    softmax({ x }) {
      const logits = upload(x);
      return () => tf.softmax(logits);
    },
    adam({ weights, gradient, learningRate }) {
      const [trained, optimiser] = [tf.variable(upload(weights)), adam(learningRate)];
      const gradients = [{ name: trained.name, tensor: upload(gradient) }];
      return () => {
        optimiser.applyGradients(gradients);
        return tf.clone(trained);
      };
    },
    infomax,
    fprompt,
  },
  read: (result) => result.dataSync(),
  free: (result) => result.dispose(),
  clear() {
    tf.disposeVariables();
    tf.engine().endScope();
    tf.engine().startScope();
  },
};

const [path, backend] = process.argv.slice(2);
tf.enableProdMode();
if (backend === "wasm") await import("@tensorflow/tfjs-backend-wasm");
if (backend === "tensorflow") await import("@tensorflow/tfjs-node");
if (!(await tf.setBackend(backend))) throw new Error(`tfjs could not start its ${backend} backend.`);

tf.engine().startScope();
const times = await compete(library, readContest(path));
console.log(JSON.stringify({ times, sparseProduct: chosenWay }));
